"""From a table to a corpus, and the line that says what was read."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT, Corpus, Utterances
from activedac.wording import counted

ROLES = ("dialogue", "speaker", "text", "act")
_NOTES = "activedac_notes"


def assemble(
    name: str,
    table: pd.DataFrame,
    values: Mapping[str, np.ndarray] | None = None,
    columns: Mapping[str, str] | None = None,
    *,
    notes: Iterable[str] = (),
    batch_size: int = 100,
) -> Corpus:
    """Group the rows by dialogue, in order of first appearance.

    `columns` maps each role to its column, by default the one of that name. `values` holds the
    strings of any role that are not simply those of its column.
    """
    columns = {role: role for role in ROLES} if columns is None else dict(columns)
    given = {role: table[column].to_numpy(object) for role, column in columns.items()}
    given.update(values or {})
    order = np.argsort(pd.factorize(given["dialogue"])[0], kind="stable")
    dialogue, speaker, text, acts = (given[role][order] for role in ROLES)
    table = table.reset_index(drop=True).take(order)
    table.attrs = {_NOTES: tuple(dict.fromkeys(notes))}
    utterances = Utterances(text, dialogue, speaker)
    return Corpus(name, utterances, acts, table, columns, batch_size=batch_size)


def describe(corpus: Corpus) -> str:
    """One line: dialogues, utterances, acts, the columns used, and anything that was assumed."""
    counts = [
        counted(len(set(corpus.utterances.dialogue)), "dialogue"),
        counted(len(corpus), "utterance"),
        counted(len(set(corpus.acts) - {NO_ACT}), "act"),
        f"{np.count_nonzero(corpus.acts == NO_ACT):,} unlabelled",
    ]
    used = [
        role if column == role else f"{role}={column}" for role, column in corpus.columns.items()
    ]
    parts = [", ".join(counts), f"columns {', '.join(used)}"]
    if (dense := corpus.utterances.dense) is not None:
        without = int(np.isnan(dense).all(axis=1).sum())
        lacking = f" ({counted(without, 'row')} without)" if without else ""
        parts.append(counted(dense.shape[1], "dense column") + lacking)
    line = f"Read {corpus.name}: {'; '.join([*parts, *corpus.table.attrs.get(_NOTES, ())])}."
    return "".join(character if character.isprintable() else " " for character in line)
