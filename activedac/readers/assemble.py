"""From a table to a corpus, and back."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from activedac.dialogue import Corpus, Utterances
from activedac.readers.cells import unique_names
from activedac.readers.column_names import column_key
from activedac.readers.options import INPUTS, ROLES
from activedac.readers.parts import usual_parts


def assemble(
    name: str,
    table: pd.DataFrame,
    values: Mapping[str, np.ndarray] | None = None,
    columns: Mapping[str, str] | None = None,
    *,
    order: np.ndarray | None = None,
    remarks: Iterable[str] = (),
    batch_size: int = 100,
) -> Corpus:
    """Make a corpus of a table.

    Parameters
    ----------
    values : mapping, optional
        The strings of any role that are not simply those of its column.
    columns : mapping, optional
        Each role's column, by default the one of that name.
    order : array, optional
        The rows' positions in spoken order. By default the rows are only grouped by dialogue.
    """
    columns = {role: role for role in ROLES} if columns is None else dict(columns)
    given = {role: table[column].to_numpy(object) for role, column in columns.items()}
    given.update(values or {})
    if order is None:
        order = np.argsort(pd.factorize(given["dialogue"])[0], kind="stable")
    dialogue, speaker, text, acts = (given[role][order] for role in ROLES)
    table = table.reset_index(drop=True).take(order)
    return Corpus(
        name,
        Utterances(text, dialogue, speaker),
        acts,
        table,
        columns,
        batch_size=batch_size,
        parts=usual_parts(table),
        remarks=tuple(dict.fromkeys(remarks)),
    )


def as_table(corpus: Corpus) -> pd.DataFrame:
    """The corpus in spoken order: dialogue, speaker, text, its acts, and then its other columns.

    Several dimensions have a column each. Another column with one of our names gets `input_`.
    """
    said = corpus.utterances
    ours = dict(zip(INPUTS, (said.dialogue, said.speaker, said.text), strict=True))
    ours |= corpus.answers if corpus.later_acts else {"act": corpus.acts}
    others = {name: column.to_numpy() for name, column in corpus.table.items()}
    if said.dense is not None:
        for name, column in zip(corpus.dense_names, said.dense.T, strict=True):
            others.setdefault(name, column)
    used, keys = (
        {*corpus.columns.values(), *corpus.act_columns.values()},
        set(map(column_key, ours)),
    )
    kept = [name for name in others if name not in used]
    names = [
        f"input_{n}" if keys & {column_key(n), column_key(n).removesuffix("s")} else n for n in kept
    ]
    columns = [*ours.values(), *(others[name] for name in kept)]
    return pd.DataFrame(dict(zip(unique_names([*ours, *names]), columns, strict=True)))
