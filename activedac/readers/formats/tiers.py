"""From the tiers of ELAN or Praat to turns. Speech tiers are speakers; the others are columns."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from activedac.readers.cells import combined_act
from activedac.readers.column_names import role_of
from activedac.readers.columns import MissingColumn
from activedac.readers.formats.source import Source, Table, Turn, conversation
from activedac.wording import listed

_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W_a-z]+")
_NOT_SPEECH = re.compile(
    r"(gesture|gaze|head|hand|nod|comment|note|translation|gloss|pos|word|phone|phoneme|syllable"
    r"|tone|noise|event|topic|emotion|act|da|tag|label|intent)s?"
)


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
    table = conversation(Turn(_speaker(tier), a.text, a.start, a.end) for tier, a in rows)
    row_of = {row: number for number, row in enumerate(rows)}
    columns: dict[str, list[str]] = {}
    left_out = []
    for tier in (tier for tier in tiers if tier not in speech):
        owners = _owners(tier, speech)
        name = _column_name(tier, owners, source)
        found = _by_utterance(tier, owners)
        holds_acts = role_of(name) == "act" or name == source.finder.chosen.get("act")
        if not found or not (holds_acts or all(len(texts) == 1 for texts in found.values())):
            left_out.append(tier.name)
            continue
        cells = columns.setdefault(name, [""] * len(rows))
        for row, texts in found.items():
            cells[row_of[row]] = combined_act(texts)
    if left_out:
        source.remarks.append(f"left out the tiers {listed(left_out)}")
    table.frame = table.frame.assign(**columns)
    if chosen and speech[0].name == chosen:
        table.frame = table.frame.rename(columns={"text": chosen})
    return table


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _speech_tiers(tiers: list[Tier]) -> list[Tier]:
    speech: list[Tier] = []
    spans: set[tuple[float, float]] = set()
    for tier in sorted(tiers, key=lambda tier: role_of(tier.name) != "text"):
        named_otherwise = any(map(_NOT_SPEECH.fullmatch, _words(f"{tier.name} {tier.kind}")))
        own_spans = {annotation[:2] for annotation in tier.annotations}
        # A tier that only repeats the boundaries of a speech tier describes that speech.
        if not (tier.parent or tier.is_coding or named_otherwise or own_spans <= spans):
            speech.append(tier)
            spans |= own_spans
    # In linguists' templates, the top tier only numbers the utterances, and `tx` has their text.
    texts = {t.parent: t for t in tiers if t.parent and _words(t.name)[:1] == ["tx"]}
    return [texts.get(tier.name, tier) for tier in speech]


def _speaker(tier: Tier) -> str:
    return tier.participant or ("" if role_of(tier.name) == "text" else tier.name.split("@")[-1])


def _owners(tier: Tier, speech: list[Tier]) -> list[Tier]:
    """The speech tiers that a tier describes: its parent, the one in its name, or else all."""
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
