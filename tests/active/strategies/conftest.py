import numpy as np
import pytest

from activedac.active.history import History
from activedac.active.strategies import Query
from activedac.models.fitting import fit
from activedac.models.labels import Labels
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings


@pytest.fixture(scope="session")
def make_query():
    def make(matrix, answers, size, solver="warm", utterances=None):
        history = History(matrix.shape[0])
        for row, act in answers.items():
            history.answer(row, act)
        rng = np.random.default_rng(1)
        labels = Labels(*history.labelled(), history.acts)
        model = fit(Pool(matrix), labels, ModelSettings(solver=solver))
        return Query(size, model, history, rng, utterances=utterances)

    return make


@pytest.fixture(scope="session")
def demo_query(make_query, demo_matrix, demo_corpus):
    def make(labels, size, solver="warm"):
        answers = dict(enumerate(demo_corpus.acts[:labels]))
        return make_query(demo_matrix, answers, size, solver, demo_corpus.utterances)

    return make
