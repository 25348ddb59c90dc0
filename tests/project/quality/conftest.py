import numpy as np
import pandas as pd
import pytest

import activedac
from activedac.models.fitting import fit
from activedac.models.labels import Labels
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings
from activedac.project.quality.advice import Advice
from activedac.project.quality.sample import Sample
from activedac.project.quality.snapshot import Snapshot
from activedac.scheme import Dimension


@pytest.fixture(scope="session")
def snapshot_of(demo_corpus, demo_pool):
    """A function from (row, annotator, act) answers to a snapshot. The first answer stands."""

    def build(answers, drawn=(), **changes):
        frame = pd.DataFrame(list(answers), columns=["row", "annotator", "act"])
        frame = frame.astype({"row": int}).assign(time="2026-01-01T09:00:00+00:00", via="sheet")
        labels = np.full(len(demo_corpus), "", dtype=object)
        first = frame[frame["act"] != ""].drop_duplicates("row")
        labels[first["row"]] = first["act"]
        # The rows that `drawn` names are a simple random sample.
        is_drawn = np.isin(np.arange(len(labels)), drawn)
        chance = np.full(len(labels), is_drawn.mean())
        fields = {
            "name": "demo",
            "utterances": demo_corpus.utterances,
            "roles": None,
            "dimension": Dimension(),
            "applies": np.ones(len(labels), dtype=bool),
            "guesses": (),
            "rules": pd.DataFrame,
            "model": lambda: fit(demo_pool, Labels.of(labels, drawn), ModelSettings()),
            "acts": sorted({*demo_corpus.acts, *frame["act"]} - {""}),
            "labels": labels,
            "answers": frame.assign(blind_act=frame["act"]),
            "reviewed": np.zeros(0, dtype=int),
            "sample": Sample(is_drawn, chance, chance),
            "skipped": 0,
            "disputed": 0,
            "second_opinions": 0,
            "estimate": None,
            "advice": Advice(False, "Keep going."),
        }
        return Snapshot(**fields | changes)

    return build


@pytest.fixture(scope="session")
def demo_pool(demo_corpus):
    features = activedac.DialogueFeatures()
    matrix = features.fit_transform(demo_corpus.utterances)
    return Pool(matrix, features.block_columns, demo_corpus.utterances)
