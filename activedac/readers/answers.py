"""Reading the answer in a cell, and checking names and answers against a coding scheme."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT
from activedac.errors import UserError
from activedac.readers.acts import act_spellings, resolve_act, tidy
from activedac.readers.column_names import column_key
from activedac.scheme import EXCEPT, NONE, SEPARATORS, Dimension, join_acts
from activedac.wording import listed

_LIST = re.compile(r"\[(.*)\]|\{(?!.*['\"] ?:)(.*)\}|\((['\"].*)?\)|(?:frozen)?set\((.*)\)")
_QUOTED = re.compile(r"'([^']*)'|\"([^\"]*)\"")
# No list of acts looks like this, so the cell is one name, such as `c++`.
_MARK_IN_NAME = re.compile(r"^[+{]|\+ ?\+|[+#]$")
_EVERYONE = ("", "*", "all", "any", "both", "everyone")
_OUR_COLUMNS = re.compile(
    r"text|speaker|dialogue|(activedac_)?id|project|annotator|time|status|disputed|kind|answers"
    r"|reason|before|after|codebook|(confidence|suggestions)(_.*)?|(predicted|current|original)_.*",
    re.IGNORECASE,
)


def acts_in_cell(cell: str) -> list[str]:
    """The names in a cell that may hold several: between separators, or as a list or a set."""
    if not (found := _LIST.fullmatch(cell)):
        names = [cell] if _MARK_IN_NAME.search(cell) else SEPARATORS.split(cell)
    else:
        try:
            names = [str(name) for name in json.loads(cell) if name is not None]
        except ValueError, RecursionError:
            inside = "".join(found.groups(""))
            names = ["".join(name) for name in _QUOTED.findall(inside)] or re.split("[ ,]", inside)
    return [name for name in map(tidy, names) if name] or ([NONE] if found else [])


def spell_answers(
    cells: np.ndarray, dimension: Dimension, known: Sequence[str] = ()
) -> tuple[np.ndarray, dict[str, str]]:
    """The answer in each cell, and the act that each spelling was read as."""
    codes, distinct = pd.factorize(cells)
    sets = [acts_in_cell(cell) if dimension.several else [cell] for cell in map(tidy, distinct)]
    counts = Counter[str]()
    for names, count in zip(sets, np.bincount(codes).tolist(), strict=True):
        counts.update(dict.fromkeys(names, count))
    spellings = act_spellings(counts, known)
    answers = [_joined([spellings[name] for name in names], dimension) for names in sets]
    return np.array(answers, dtype=object)[codes], spellings


def _joined(acts: list[str], dimension: Dimension) -> str:
    if not any(acts):
        return NO_ACT
    if not dimension.several:
        return acts[0]
    acts = [act for act in acts if act.casefold() not in (NO_ACT, NONE)]
    for act in acts:
        check_act_name(act, dimension)
    return join_acts(acts)


def read_answer(cell: str, dimension: Dimension, acts: Mapping[str, Sequence[str]]) -> str:
    """The answer in one cell, given the acts of each dimension. A new act stays as it is typed.

    Raises
    ------
    UserError
        If the cell has two acts where one is allowed, or an act of another dimension.
    """
    own = acts.get(dimension.name, ())
    answer = spell_answers(np.array([cell], dtype=object), dimension, own)[0][0]
    for act in (act for act in dimension.acts_in(answer) if act not in own):
        if other := next((name for name in acts if resolve_act(act, acts[name])), None):
            raise UserError(
                f"{act!r} is an act of {other!r}, not of {dimension.name!r}. Move it to that "
                "dimension's column."
            )
        parts = acts_in_cell(act)
        if len(parts) > 1 and all(resolve_act(part, own) for part in parts):
            raise UserError(
                f"{act!r} names {len(parts)} acts, but {dimension.name!r} allows only one. Keep "
                "one, or allow several with `multi_label=True` or the codebook's column 'several'."
            )
    return answer


def check_act_name(name: str, dimension: Dimension) -> None:
    """Refuse a name that could not be told from a set of acts."""
    if dimension.several and name.casefold() == NONE:
        raise UserError(f"With several acts, {name!r} says that none applies. Choose another name.")
    if dimension.several and (mark := SEPARATORS.search(name)):
        raise UserError(
            f"The act {name!r} has {mark[0]!r} in its name, which separates acts where several "
            "are allowed. Rename it, without any of + ; , | #."
        )


def check_dimension_names(names: Iterable[str]) -> None:
    """Refuse names that would clash as the columns of a sheet or an export."""
    seen = set()
    for name in names:
        if _OUR_COLUMNS.fullmatch("_".join(name.split())) or name.strip().lower() in ("", NONE):
            raise UserError(
                f"A dimension can't be called {name!r}: sheets and exports use that name "
                f"themselves. Rename it, for example to '{name}_code'."
            )
        if column_key(name) in seen:
            raise UserError(f"The dimension {name!r} is named twice. Give each name once.")
        seen.add(column_key(name))


def speakers_in_cell(cell: str) -> tuple[str, ...] | None:
    """The speakers that a cell of a codebook or of rules names. None stands for everyone."""
    names = sorted(
        {tidy(name).strip("\"'") for name in re.split("[+;,|]", cell.strip("[]"))} - {""}
    )
    return None if " ".join(names).casefold() in _EVERYONE else tuple(names)


def check_speakers(names: Iterable[str] | None, speakers: Iterable[str], source: object) -> None:
    """Refuse `names` that are not among the data's `speakers`. `source` is where they stand."""
    present = [speaker for speaker in dict.fromkeys(speakers) if speaker]
    folded = {speaker.casefold() for speaker in present}
    for name in names or ():
        if tidy(name).casefold().removeprefix(EXCEPT) not in folded:
            remedy = f"Use one of: {listed(present)}" if present else "It has no speakers at all"
            raise UserError(f"{source} names the speaker {name!r}, whom the data lacks. {remedy}.")


def check_applies(dimension: Dimension, speaker: str, answer: str) -> None:
    """Refuse an answer for a speaker whom its dimension doesn't apply to."""
    if answer and not dimension.applies_to(np.array([speaker], dtype=object))[0]:
        raise UserError(
            f"The speaker {speaker!r} has {answer!r}, but {dimension.name!r} is only for "
            f"{listed(dimension.speakers or ())}. Empty that cell, or correct the speaker."
        )
