"""Every utterance with the source's columns, people's acts and the model's predictions."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT, Corpus
from activedac.project.corpus import stored_corpus
from activedac.project.ids import ID, OWN_ID, make_ids
from activedac.project.store import Store
from activedac.readers import write_table
from activedac.readers.cells import unique_names

_PREDICTIONS = ["predicted_act", "confidence"]


def export(store: Store, path: Path) -> int:
    """Write the table, in the source's order. Return the number of rows with a prediction."""
    corpus = stored_corpus(store)
    table = _with_acts(corpus)
    ids = make_ids(store.note("fingerprint"), table.index + 1)
    # A project made from an export has these ids already.
    if ID not in table or table[ID].tolist() != ids:
        if _named(table, ID):
            table[OWN_ID] = ids
        else:
            table.insert(0, ID, ids)
    predicted, confidence = _predictions(store, corpus)
    write_table(table.assign(predicted_act=predicted, confidence=confidence).sort_index(), path)
    return int(np.count_nonzero(predicted != NO_ACT))


def _named(table: pd.DataFrame, name: str) -> list[str]:
    """The columns that a reader takes for `name` itself, such as `ID` or `Acts`."""
    return [c for c in table.columns if re.fullmatch(rf"[\W_]*{name}s?[\W_]*", c, re.IGNORECASE)]


def _with_acts(corpus: Corpus) -> pd.DataFrame:
    """People's acts go in `act`. A column of the user's whose name we need is renamed."""
    table = corpus.table
    if set(_PREDICTIONS) <= set(table.columns):  # an earlier model's
        table = table.drop(columns=_PREDICTIONS)
    names = {}
    for column in [*_named(table, "act"), *table.columns.intersection(_PREDICTIONS)]:
        is_act = column == corpus.columns.get("act") and column not in _PREDICTIONS
        names[column] = "act" if is_act else unique_names([*table, f"input_{column}"])[-1]
    return table.rename(columns=names).assign(act=corpus.acts)


def _predictions(store: Store, corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """For unlabelled rows only: on the rows that it learned from, a model only repeats them."""
    predicted = np.full(len(corpus), NO_ACT, dtype=object)
    confidence = np.full(len(corpus), np.nan)
    unlabelled = corpus.acts == NO_ACT
    if unlabelled.any() and len(set(corpus.acts[~unlabelled])) > 1:
        from activedac.models.estimator import DialogueActClassifier

        model = DialogueActClassifier(**store.settings().for_model())
        acts, sureness = model.fit(corpus.utterances, corpus.acts).predict_with_confidence(
            corpus.utterances
        )
        predicted[unlabelled] = acts[unlabelled]
        confidence[unlabelled] = np.round(sureness[unlabelled].astype(float), 4)
    return predicted, confidence
