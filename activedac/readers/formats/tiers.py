"""From the tiers of ELAN or Praat to turns. Speech tiers are speakers; the others are columns."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from activedac.readers.cells import combined_act
from activedac.readers.column_names import role_of
from activedac.readers.columns import MissingColumn
from activedac.readers.formats.source import Source, Table, Turn, conversation
from activedac.readers.options import INPUTS
from activedac.wording import listed

_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W_a-z]+")
_NOT_SPEECH = re.compile(
    r"(gesture|gaze|nod|comment|note|translation|ft|gloss|pos|phoneme|syllable|noise|topic|emotion"
    r"|label|intent)s?"
)
# These are also in speakers' names, such as `Head teacher`, so the tier's content must decide.
_PERHAPS_NOT_SPEECH = re.compile(r"(head|hand|word|phone|tone|event|act|da|tag)s?")
_SENTENCE = re.compile(r"\S\s+\S+\s+\S|[.?!。？！]$")


class Annotation(NamedTuple):
    start: float
    end: float
    text: str


@dataclass(eq=False)
class Tier:
    """A tier's filled annotations, in order of time.

    Attributes
    ----------
    participant, kind, parent
        ELAN's participant, linguistic type and topmost parent tier.
    is_coding
        The tier holds codes, not speech: it has points in time, or a controlled vocabulary.
    """

    name: str
    annotations: list[Annotation]
    participant: str = ""
    kind: str = ""
    parent: str | None = None
    is_coding: bool = False

    @property
    def texts(self) -> list[str]:
        return [annotation.text for annotation in self.annotations]


def read_tiers(tiers: list[Tier], source: Source) -> Table:
    """The annotations of the speech tiers, merged by time."""
    tiers = [tier for tier in tiers if tier.annotations]
    chosen = source.finder.chosen.get("text")
    speech = [tier for tier in tiers if tier.name == chosen] or _speech_tiers(tiers)
    if not speech:
        raise MissingColumn(
            f"{source.path} has no tier of speech among its filled tiers "
            f"({listed(tier.name for tier in tiers) or 'none'}). Name one with `text_column`."
        )
    rows = [(tier, annotation) for tier in speech for annotation in tier.annotations]
    rows.sort(key=lambda row: row[1].start)
    texts = {text for tier in tiers for text in tier.texts}
    table = conversation((Turn(_speaker(tier), a.text, a.start, a.end) for tier, a in rows), texts)
    row_of = {row: number for number, row in enumerate(rows)}
    columns: dict[str, list[str]] = {}
    left_out = []
    for tier in (tier for tier in tiers if tier not in speech):
        owners = _owners(tier, speech)
        name = _column_name(tier, owners, source)
        found = _by_utterance(tier, owners)
        holds_acts = source.finder.role_lookup()(name) not in (*INPUTS, None)
        if not (holds_acts or all(len(texts) == 1 for texts in found.values())):
            found = {}
        for row, labels in found.items():
            columns.setdefault(name, [""] * len(rows))[row_of[row]] = combined_act(labels)
        unused = Counter(tier.texts) - Counter(chain.from_iterable(found.values()))
        source.account.skip(list(unused.elements()), "annotation", "that fit no one utterance")
        left_out += [] if found else [tier.name]
    if left_out:
        source.account.remarks.append(f"left out the tiers {listed(left_out)}")
    table.frame = table.frame.assign(**columns)
    if chosen and speech[0].name == chosen:
        table.frame = table.frame.rename(columns={"text": chosen})
    return table


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _speech_tiers(tiers: list[Tier]) -> list[Tier]:
    # In linguists' templates, the top tier only numbers the utterances, and a child has their text.
    worded = [tier for tier in tiers if not _is_numbering(tier)]
    names = {tier.name for tier in worded}
    speech: list[Tier] = []
    spans: set[tuple[float, float]] = set()
    for tier in sorted(
        worded or tiers, key=lambda tier: not _is_named_text(tier.name.split("@")[0])
    ):
        own_spans = {annotation[:2] for annotation in tier.annotations}
        # A tier that only repeats the boundaries of a speech tier describes that speech.
        describes_speech = own_spans <= spans or tier.parent in names
        describes_speech |= bool(tier.parent) and tier.parent in [other.parent for other in speech]
        if not (describes_speech or tier.is_coding or _is_named_otherwise(tier)):
            speech.append(tier)
            spans |= own_spans
    return speech


def _is_numbering(tier: Tier) -> bool:
    """Whether the annotations differ only in a number, as `ferry-001` and `ferry-002` do."""
    stems = {re.sub(r"\d+[a-z]?", "0", text) for text in tier.texts}
    is_named_so = _words(tier.name)[:1] in (["ref"], ["id"])
    return all("0" in stem for stem in stems) and (
        is_named_so or (len(stems) == 1 and " " not in stems.pop())
    )


def _is_named_text(name: str) -> bool:
    return role_of(name) == "text" or name.lower() in ("tx", "orth", "ortho", "orthography")


def _is_named_otherwise(tier: Tier) -> bool:
    words = _words(f"{tier.name.split('@')[0]} {tier.kind}")
    has_sentences = sum(bool(_SENTENCE.search(text)) for text in tier.texts) >= len(tier.texts) / 2
    is_coded = not has_sentences and any(map(_PERHAPS_NOT_SPEECH.fullmatch, words))
    return is_coded or any(map(_NOT_SPEECH.fullmatch, words))


def _speaker(tier: Tier) -> str:
    return tier.participant or ("" if _is_named_text(tier.name) else tier.name.split("@")[-1])


def _owners(tier: Tier, speech: list[Tier]) -> list[Tier]:
    """The speech tiers that a tier describes: linked to it, named in it, or else all."""
    if children := [owner for owner in speech if owner.parent == tier.name]:
        return children
    if tier.parent:
        return [owner for owner in speech if tier.parent in (owner.name, owner.parent)]
    words = set(_words(f"{tier.name} {tier.participant}"))
    shared = set.intersection(*(set(_words(_speaker(owner))) for owner in speech))
    return [o for o in speech if words & set(_words(_speaker(o))) - shared] or speech


def _column_name(tier: Tier, owners: list[Tier], source: Source) -> str:
    """The tier's name without its speaker's, so that `act@A` and `act@B` fill one column."""
    if tier.name in source.finder.chosen.values():
        return tier.name
    speakers = {word for o in owners for word in _words(f"{o.name} {o.participant}")}
    name = "_".join(word for word in _words(tier.name) if word not in speakers) or tier.name
    if tier.kind in source.finder.chosen.values() or role_of(tier.kind) == "act":
        name = tier.kind
    return f"tier_{name}" if name in ("text", "start", "end") else name


def _by_utterance(tier: Tier, owners: list[Tier]) -> dict[tuple[Tier, Annotation], list[str]]:
    """Each annotation goes to the utterance around its middle whose times fit it best."""
    found = defaultdict(list)
    for start, end, text in tier.annotations:
        middle, around = (start + end) / 2, []
        for owner in owners:
            place = bisect_right(owner.annotations, middle, key=lambda spoken: spoken.start) - 1
            if place >= 0 and middle <= owner.annotations[place].end:
                around.append((owner, owner.annotations[place]))
        if around:
            best = min(around, key=lambda row: abs(row[1].start - start) + abs(row[1].end - end))
            found[best].append(text)
    return found
