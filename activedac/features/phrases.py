"""Cues in words, such as "starts with 'do you'". The words come from the input, not the model."""

from collections.abc import Iterable

import numpy as np

from activedac.dialogue import Utterances
from activedac.features import tokens
from activedac.features.analysis import (
    LENGTH_EDGES,
    POSITION_EDGES,
    Analysis,
    Stream,
    Trait,
    stream_of,
)
from activedac.features.cues import (
    OTHER,
    OWN,
    OWN_SECOND_LAST,
    SELF,
    Grams,
    Recipe,
    cue_keys,
    most_keys,
    source_row,
)

_LONGEST_QUOTE = 60
_SPEAKERS = {
    OTHER: "the other side",
    OWN: "the speaker last",
    OWN_SECOND_LAST: "the speaker earlier",
}
_PAST = {"says": "said", "starts": "started", "ends": "ended", "asks": "asked", "uses": "used"}
# In the order of `analysis.MARK_FLAGS`.
_MARKS = (
    "uses a wh-word",
    "asks a question",
    "uses '!'",
    "uses a <note>",
    "uses a <<note>>",
    "uses '+'",
    "uses '--'",
    "uses a {filler}",
    "uses '['",
)
# The first of each run of traits that quote an edge of the text, and what they quote.
_EDGES = (
    (Trait.FIRST_TOKENS, 4, Stream.TOKENS, "starts"),
    (Trait.LAST_TOKENS, 4, Stream.TOKENS, "ends"),
    (Trait.FIRST_WORDS, 4, Stream.WORDS, "starts"),
    (Trait.FIRST_FLUENT, 3, Stream.FLUENT, "starts"),
    (Trait.LAST_WORD, 1, Stream.WORDS, "ends"),
)
# For the traits that count words: the count at which each value after the first begins.
_WORD_COUNTS = {
    Trait.LENGTH: LENGTH_EDGES.tolist(),
    Trait.ROUGH_LENGTH: [2, 5],
    Trait.FLUENT_LENGTH: [1, 2, 3, 4, 5, 6],
}
# For the traits whose values are choices: the phrase for 1, for 2, and so on.
_CHOICES = {
    Trait.CAPITALISED: ("starts without a capital", "starts with a capital"),
    Trait.NEW_SPEAKER: ("continues a turn", "opens a turn"),
    Trait.ECHO: ("repeats none of the other side's words", "repeats the other side's words"),
}


def quoted(words: Iterable[str]) -> str:
    """Tokens as one short quotation."""
    text = " ".join(words).replace(" '", "'")
    return f"'{text[:_LONGEST_QUOTE]}…'" if len(text) > _LONGEST_QUOTE else f"'{text}'"


def describe_cues(
    utterances: Utterances, analysis: Analysis, recipe: Recipe, row: int, keys: np.ndarray
) -> list[str]:
    """A phrase for each of `keys`, which are among those that `recipe` gives `row`."""
    rows = np.array([row])
    origins = np.zeros((most_keys(analysis, recipe, rows), 3), dtype=np.int64)
    found = cue_keys(analysis, recipe, rows, origins)[1]
    origin_of = dict(zip(found.tolist(), origins.tolist(), strict=False))
    reader, phrases = _Reader(utterances, analysis, row), []
    for cue, first, last in map(origin_of.__getitem__, keys.tolist()):
        if cue < len(recipe.grams):
            phrases.append(reader.gram(Grams(1, *recipe.grams[cue].tolist()), first, last))
        else:
            parts = recipe.joints[cue - len(recipe.grams)].tolist()
            phrases.append(reader.joint([(source, trait) for source, trait in parts if trait >= 0]))
    return phrases


class _Reader:
    """Reads the utterances around one row."""

    def __init__(self, utterances: Utterances, analysis: Analysis, row: int) -> None:
        self._texts, self._analysis, self._row = utterances.text, analysis, row

    def gram(self, cue: Grams, first: int, last: int) -> str:
        """The n-gram whose items run from `first` on, and end with the one at `last`."""
        words = self._stream(cue.source, cue.stream)
        places = [*range(first, first + cue.n - 1), last]
        shown = [words[at] for at in places if 0 <= at < min(len(words), cue.limit)]
        if last >= first + cue.n:  # a skip-gram
            if first < 0:
                return _about(cue.source, f"says {quoted(shown)} near the start")
            shown.insert(-1, "…")
        if shown == ["?"]:
            return _about(cue.source, "asks a question")
        if first < 0:
            verb = "says only" if last >= len(words) else "starts with"
        else:
            verb = "ends with" if last >= len(words) else "says"
        if verb == "says" and not any(map(str.isalnum, "".join(shown))):
            verb = "uses"
        return _about(cue.source, f"{verb} {quoted(shown)}" if shown else "uses no words")

    def joint(self, parts: list[tuple[int, int]]) -> str:
        """What its parts say of the utterance itself, and then of others."""
        parts = sorted(parts, key=lambda part: part[0] != SELF)
        said = (_about(source, self._predicate(source, trait)) for source, trait in parts)
        return " and ".join(dict.fromkeys(said))

    def _predicate(self, source: int, trait: int) -> str:
        row = source_row(self._analysis.links, self._row, source)
        value = int(self._analysis.traits[row, trait])
        for first, count, stream, verb in _EDGES:
            if 0 < (size := trait - first + 1) <= count:
                words = self._stream(source, stream)
                shown = words[:size] if verb == "starts" else words[-size:]
                return "asks a question" if shown == ["?"] else f"{verb} with {quoted(shown)}"
        if 0 <= trait - Trait.MARKS < len(_MARKS):
            return _MARKS[trait - Trait.MARKS]
        if trait in _WORD_COUNTS:
            span = _span(_WORD_COUNTS[Trait(trait)], value, 0).replace("0 to", "at most")
            return f"uses {span} {'word' if span.split()[-1] == '1' else 'words'}"
        if trait in _CHOICES:
            return _CHOICES[Trait(trait)][min(value, 2) - 1]
        if trait == Trait.POSITION:
            span = _span((POSITION_EDGES + 1).tolist(), value, 1).replace("more", "later")
            return f"is utterance {span} of its dialogue"
        if trait == Trait.SHORT_TEXT:
            words = self._stream(source, Stream.WORDS)
            return f"says only {quoted(words)}" if words else "uses no words"
        marks = tokens.closing_marks(self._texts[row])
        if "?" in marks[:1]:
            return "asks a question"
        return f"ends with {quoted(marks)}" if marks else "ends without a mark"

    def _stream(self, source: int, stream: int) -> list[str]:
        analysis = self._analysis
        row = source_row(analysis.links, self._row, source)
        items = stream_of(analysis.items, analysis.starts, row, int(stream))
        return list(map(tokens.spellings(self._texts[row]).__getitem__, items.tolist()))


def _span(edges: list[int], bucket: int, least: int) -> str:
    """The numbers in a bucket, counted from 1, where each of `edges` begins a new one."""
    low = [least, *edges][bucket - 1]
    if bucket > len(edges):
        return f"{low} or more"
    return str(low) if edges[bucket - 1] == low + 1 else f"{low} to {edges[bucket - 1] - 1}"


def _about(source: int, predicate: str) -> str:
    """Put a subject before a predicate, unless it is about the utterance itself."""
    if source == SELF:
        return predicate
    if source in _SPEAKERS:
        verb, _, rest = predicate.partition(" ")
        return f"{_SPEAKERS[source]} {_PAST.get(verb, verb)} {rest}"
    if abs(source) == 1:
        return f"the {'previous' if source < 0 else 'next'} utterance {predicate}"
    return f"the utterance {abs(source)} {'before' if source < 0 else 'after'} it {predicate}"
