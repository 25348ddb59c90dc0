"""Telling when two spellings are one act."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from activedac.dialogue import NO_ACT
from activedac.errors import UserError
from activedac.wording import listed

_CODE_LENGTH = 3
# How R, Excel, pandas and databases write an empty cell. Switchboard's `na` is an act.
_NO_VALUE = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N"}


def tidy(name: str) -> str:
    """The name without stray or invisible spaces, and with its accents in one Unicode form."""
    return " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", name)).split())


def without_point(name: str) -> str:
    """`1` for `1.0`, which is how a column of whole numbers with gaps is often saved."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", name)


def _folded(name: str) -> str:
    """The form in which two spellings of one act are equal."""
    plain = unicodedata.normalize("NFKC", tidy(name))
    # Phones and autocorrect end a word with a full stop.
    return re.sub(r"(?<=[^\W\d]{4})\.$", "", without_point(plain)).casefold()


def resolve_act(typed: str, known: Iterable[str]) -> str | None:
    """The act of `known` that was meant, `NO_ACT` for a blank, or None for a new act.

    Spaces never count, and letter case only where `known` has acts that differ in nothing else.
    """
    name, known = tidy(typed), list(dict.fromkeys(known))
    if not name:
        return NO_ACT
    alike = [act for act in known if tidy(act) == name]
    alike = alike or [act for act in known if _folded(act) == _folded(name)]
    if len(alike) > 1:
        raise UserError(f"The act {name!r} could be any of {listed(alike)}. Spell it as one.")
    return alike[0] if alike else None


def commonest_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """Map each name to the commonest of those that differ from it only in case."""
    return {name: group[0] for group in _groups(counts) for name in group}


def act_spellings(counts: Mapping[str, int], known: Sequence[str] = ()) -> dict[str, str]:
    """Map each tidy spelling, given how often it occurs, to its act."""
    spellings = {name: act for name in counts if known and (act := resolve_act(name, known))}
    spellings |= {n: NO_ACT for n in _NO_VALUE & set(counts) if spellings.get(n) not in _NO_VALUE}
    groups = _groups({name: n for name, n in counts.items() if name not in spellings})
    # Short codes such as `b` and `B` can be two acts, unless letter case varies in other acts too.
    longer = [group for group in groups if len(group[0]) > 1]
    varying = [group for group in longer if len(group) > 1]
    case_varies = len(varying) > len(longer) / 2 or any(len(g[0]) > _CODE_LENGTH for g in varying)
    whole_numbers = not any("." in without_point(name) for name in counts)
    for group in groups:
        usual = without_point(group[0]) if whole_numbers else group[0]
        often = max(2, counts[group[0]] / 10)
        for name in group:
            own_act = not case_varies and name.lower() != name.upper() and counts[name] >= often
            spellings[name] = name if own_act else usual
    return spellings


def spelling_remarks(role: str, spellings: Mapping[str, str]) -> Iterator[str]:
    """What the summary says about the names that were respelled, or kept apart."""
    changed = [
        f"{old!r} as {repr(new) if new else 'unlabelled'}"
        for old, new in spellings.items()
        if old != new
    ]
    if changed:
        more = f" and {len(changed) - 3} more" if len(changed) > 3 else ""
        yield f"read the {role} {', '.join(changed[:3])}{more}"
    folded = Counter(name.casefold() for name in set(spellings.values()))
    if apart := sorted({name for name in spellings.values() if folded[name.casefold()] > 1}):
        yield f"letter case tells apart the {role}s {listed(apart)}"


def _groups(counts: Mapping[str, int]) -> list[list[str]]:
    """The spellings of each act, the commonest first, and of those the plainest."""
    groups = defaultdict(list)

    def oddness(name: str) -> tuple[int, bool, bool]:
        is_shouted = name.isupper() and len(name) > _CODE_LENGTH
        return -counts[name], name.casefold() != _folded(name), is_shouted

    for name in sorted(counts, key=oddness):
        groups[_folded(name)].append(name)
    return list(groups.values())
