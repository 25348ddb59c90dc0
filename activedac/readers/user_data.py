"""A user's file, folder or data frame as a corpus."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.readers.acts import act_spellings, commonest_spellings
from activedac.readers.assemble import assemble
from activedac.readers.cells import cell_text, unique_names
from activedac.readers.folders import read_folder
from activedac.readers.formats import read_file
from activedac.readers.formats.source import Source, Table
from activedac.readers.limits import check_shape
from activedac.readers.options import ReadOptions
from activedac.readers.python_input import check_cells
from activedac.readers.rows import Rows, map_distinct, rows_of
from activedac.wording import listed


def read_user_data(data: Path | pd.DataFrame, options: ReadOptions) -> Corpus:
    """Read the data, and settle the spellings of its speakers and acts."""
    if isinstance(data, pd.DataFrame):
        name = "the data frame"
        check_shape(name, *data.shape)
        frame = data.set_axis(unique_names(map(cell_text, data.columns)), axis=1)
        rows = rows_of(Table(frame), options, name, [])
        check_cells(frame, rows.columns)
    elif data.is_dir():
        name, rows = data.resolve().name, read_folder(data, options)
    else:
        source = Source.of(data, options)
        name, rows = data.name, rows_of(read_file(source), options, data, source.remarks)
    if rows.table.empty:
        raise UserError(f"There are no utterances in {name}. Check that it is the right data.")
    if not any(rows.values["text"]):
        raise UserError(
            f"The column {rows.columns['text']!r} of {name} is empty. "
            "Name the one with the utterances, with `text_column`."
        )
    _respell(rows, "speaker", commonest_spellings)
    _respell(rows, "act", lambda counts: act_spellings(counts, options.acts))
    acts = set(rows.values["act"])
    folded = Counter(act.casefold() for act in acts)
    if apart := sorted(act for act in acts if folded[act.casefold()] > 1):
        rows.remarks.append(f"letter case tells apart the acts {listed(apart)}")
    return assemble(
        name, rows.table, rows.values, rows.columns, order=rows.order, remarks=rows.remarks
    )


def _respell(rows: Rows, role: str, spell: Callable[[Counter[str]], dict[str, str]]) -> None:
    """Give a role's values the spellings that `spell` chooses from their counts."""
    spellings = spell(Counter(rows.values[role]))
    rows.values[role] = map_distinct(rows.values[role], spellings.__getitem__)
    if changed := [
        f"{old!r} as {repr(new) if new else 'unlabelled'}"
        for old, new in spellings.items()
        if old != new
    ]:
        more = f" and {len(changed) - 3} more" if len(changed) > 3 else ""
        rows.remarks.append(f"read the {role} {', '.join(changed[:3])}{more}")
