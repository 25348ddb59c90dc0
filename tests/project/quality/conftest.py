import numpy as np
import pandas as pd
import pytest

import activedac
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings
from activedac.project.quality.advice import Advice
from activedac.project.quality.snapshot import Snapshot


@pytest.fixture(scope="session")
def snapshot_of(demo_corpus, demo_pool):
    """A function from (row, annotator, act) answers to a snapshot. The first answer stands."""

    def build(answers, **changes):
        frame = pd.DataFrame(list(answers), columns=["row", "annotator", "act"])
        frame = frame.astype({"row": int}).assign(time="2026-01-01T09:00:00+00:00", via="sheet")
        labels = np.full(len(demo_corpus), "", dtype=object)
        first = frame[frame["act"] != ""].drop_duplicates("row")
        labels[first["row"]] = first["act"]
        fields = {
            "name": "demo",
            "settings": ModelSettings(),
            "utterances": demo_corpus.utterances,
            "pool": lambda: demo_pool,
            "acts": sorted({*demo_corpus.acts, *frame["act"]} - {""}),
            "labels": labels,
            "answers": frame,
            "reviewed": np.zeros(0, dtype=int),
            "audit": np.zeros(0, dtype=int),
            "skipped": 0,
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
