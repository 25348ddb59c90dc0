"""Where sentences end: by nltk's Punkt, and at the sentence marks of other scripts."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

lazy from nltk.tokenize.punkt import (
    PunktParameters,
    PunktSentenceTokenizer,
    PunktToken,
    PunktTrainer,
)

_CLOSERS = "\"'”’»)\\]」』）"
# The sentence marks of Chinese, Japanese, Indian scripts, Arabic, Urdu, Amharic, Burmese, Khmer
# and Armenian. They have no other use, and need no space after them.
_SURE_MARKS = "。？！｡।॥؟۔።။។։"
_SURE_END = re.compile(
    rf"(?<![{_SURE_MARKS}])(?:[{_SURE_MARKS}]|(?<=[\u3040-\u9fff])[?!])[{_SURE_MARKS}?!]*+"
    rf"(?:[{_CLOSERS}]++(?!と|って)|(?![{_CLOSERS}]))"  # と goes on after a quotation
)
_ANY_END = re.compile(rf"[.?!…{_SURE_MARKS}][{_CLOSERS}\s]*$")
_INNER_END = re.compile(rf"(?<!\b[DMS]r)[.?!][{_CLOSERS}]*\s+\w|[{_SURE_MARKS}]\s*\w")
# Abbreviations that can also end a sentence, such as `p.m.`, with the letter after them.
_DOTTED = re.compile(r"(?<![\w.])((?:[^\W\d]\.){2,}+|etc\.)(?=\s+(\w))")
# A capital follows a title, so a little text can't tell one from `Hi.`.
_KNOWN_ABBREVIATIONS = "mr mrs ms dr prof st sr sra srta dra mme mlle hr fr vs e.g i.e z.b bzw ca"
_STARTER_SHARE = 0.2  # of a word's uses; below it, the word seldom starts a sentence
_TRAINING_CHARACTERS = 1_000_000


def ends_sentence(text: str) -> bool:
    return bool(_ANY_END.search(text[-10:]))


def has_several_sentences(text: str) -> bool:
    """A quick estimate that needs no training."""
    return bool(_INNER_END.search(text))


def learn_abbreviations(texts: Iterable[str]) -> tuple[str, ...]:
    """Train Punkt on the texts, and keep the abbreviations that it has good evidence for.

    Punkt takes any short word that always has a full stop for one, and dialogue is full of `Hi.`
    and `Okay.`. So the word must also seldom end a turn, and mostly stand before a word that starts
    no sentence: one with no capital or, in text with no capitals, one that seldom does so.
    """

    sample, size = [], 0
    for text in texts:
        sample.append(text[:_TRAINING_CHARACTERS])
        if (size := size + len(text)) > _TRAINING_CHARACTERS:
            break
    proposed = PunktTrainer("\n\n".join(sample)).get_params().abbrev_types
    pairs = [pair for text in sample for pair in pairwise([".", *text.split(), ""])]
    uses = Counter(word for _, word in pairs)
    starts = Counter(word for before, word in pairs if ends_sentence(before) and before[1:2] != ".")
    has_capitals = sum(text[:1].isupper() for text in sample) > len(sample) / 2
    evidence = Counter[str]()
    for word, following in pairs:
        if word.endswith(".") and (name := word[:-1].lower()) in proposed:
            seldom_starts = starts[following] < _STARTER_SHARE * uses[following]
            is_word_inside = following[:1].islower() and (has_capitals or seldom_starts)
            evidence[name] += 1 if is_word_inside or following[:1].isdigit() else -1
    learned = {name for name, count in evidence.items() if count > 0 and "." not in name}
    return tuple(sorted(learned.union(_KNOWN_ABBREVIATIONS.split())))


class SentenceFinder:
    """Finds sentences. Its abbreviations are all that it knows, so they can be stored."""

    def __init__(self, abbreviations: Sequence[str]) -> None:
        class Token(PunktToken):
            @property
            def is_initial(self) -> bool:
                return super().is_initial and self.tok[0].isupper() and self.tok != "I."

        parameters = PunktParameters()
        self._known = parameters.abbrev_types = set(abbreviations)
        self._punkt = PunktSentenceTokenizer(parameters, token_cls=Token)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each sentence. Marks with no word stay with their neighbour."""
        ends = {len(text), *(match.end() for match in _SURE_END.finditer(text))}
        if re.search(r"[.?!]\S{0,3}\s", text):
            ends.update(end for _, end in self._punkt.span_tokenize(text))
        for dotted in _DOTTED.finditer(text):
            ends.discard(dotted.end())
            if dotted[1].islower() and dotted[2].isupper() and dotted[1][:-1] not in self._known:
                ends.add(dotted.end())
        spans: list[tuple[int, int]] = []
        begin = 0
        for previous, end in pairwise([0, *sorted(ends)]):
            if any(map(str.isalnum, text[previous:end])):
                spans.append((end - len(text[begin:end].lstrip()), end))
            elif spans:
                spans[-1] = (spans[-1][0], end)
            begin = end if spans else 0
        return spans or [(0, len(text))]
