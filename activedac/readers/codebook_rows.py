"""From a codebook's rows to its dimensions."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from activedac.errors import UserError
from activedac.readers.acts import tidy
from activedac.readers.answers import check_act_name, check_dimension_names, speakers_in_cell
from activedac.readers.codebook import Codebook, Entry
from activedac.readers.column_names import column_key
from activedac.scheme import NONE, Dimension
from activedac.wording import listed

_YES, _NO = {"yes", "y", "true", "1", "x"}, {"no", "n", "false", "0"}


@dataclass(frozen=True)
class Row(Entry):
    """An entry with its cells in the columns `speaker` and `several`."""

    speaker: str = ""
    several: str = ""


def codebook_of(acts: list[Row], path: Path) -> Codebook:
    """The codebook that these rows of a file make."""
    acts = in_dimensions(acts)
    groups = defaultdict(list)
    for act in acts:
        groups[act.dimension].append(act)
    dimensions = {name: _dimension(name or "act", group, path) for name, group in groups.items()}
    check_dimension_names(dimension.name for dimension in dimensions.values())
    # Where several acts are allowed, `none` is always an answer, and is no act.
    acts = [a for a in acts if not (dimensions[a.dimension].several and a.name.lower() == NONE)]
    for act in acts:
        check_act_name(act.name, dimensions[act.dimension])
    entries = (Entry(tidy(act.name), act.description, act.examples, act.dimension) for act in acts)
    return Codebook(tuple(dimensions.values()), tuple(entries))


def in_dimensions(acts: list[Row]) -> list[Row]:
    """An empty cell goes on with the dimension above. Speakers' own lists are dimensions too."""
    if any(act.dimension for act in acts):
        filled, name, spellings = [], "act", dict[str, str]()
        for act in acts:
            name = spellings.setdefault(column_key(act.dimension or name), act.dimension or name)
            filled.append(replace(act, dimension=name))
        return filled
    lists = [speakers_in_cell(act.speaker.casefold()) for act in acts]
    if len(set(lists) - {None}) < 2:
        return acts
    return [
        replace(act, dimension=f"{speaker}_act", speaker=speaker)
        for speaker in dict.fromkeys(speaker for names in lists for speaker in names or ())
        for act, names in zip(acts, lists, strict=True)
        if names is None or speaker in names
    ]


def _dimension(name: str, acts: list[Row], path: Path) -> Dimension:
    """Its speakers, and whether it allows several acts, stand in every row or only in the first."""
    speakers = [speakers_in_cell(act.speaker.casefold()) for act in acts]
    if len(set(speakers)) > 1 and any(act.speaker for act in acts[1:]):
        raise UserError(
            f"In {path}, the acts of {name!r} are for different speakers.\nName the same speakers "
            "for all of them, or put each speaker's acts in a dimension of their own."
        )
    said = {act.several.casefold() for act in acts} - {""}
    if not (said <= _YES or said <= _NO):
        raise UserError(
            f"In {path}, the column 'several' has {listed(sorted(said))} for {name!r}. Write "
            "either yes or no for all acts of a dimension."
        )
    return Dimension(name, speakers_in_cell(acts[0].speaker), bool(said & _YES))
