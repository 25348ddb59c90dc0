from functools import partial

import numpy as np
import pytest
from modAL.uncertainty import margin_sampling
from scipy import sparse

from activedac.active.strategies import SEED_STRATEGIES, STRATEGIES, resolve

EVERY = {
    **STRATEGIES,
    **{f"{name} seed": strategy for name, strategy in SEED_STRATEGIES.items()},
    "modAL's": resolve(margin_sampling),
}


def check(strategy, new_query):
    query = new_query()
    rows = strategy(query).tolist()
    assert len(rows) == len(set(rows)) == query.size
    assert set(rows) <= set(query.candidates.tolist())
    assert rows == strategy(new_query()).tolist()


@pytest.mark.parametrize("solver", ["warm", "liblinear"])
@pytest.mark.parametrize("name", EVERY)
class TestEveryStrategy:
    @pytest.mark.parametrize("size", [1, 25, 1147])
    def test_on_the_demo(self, name, solver, size, demo_query):
        check(EVERY[name], partial(demo_query, 100, size, solver))

    @pytest.mark.parametrize("size", [1, 5, 8])
    def test_on_ten_rows_with_two_distinct_vectors(self, name, solver, size, make_query):
        matrix = sparse.csr_matrix(np.eye(2, dtype=np.float32)[[0, 1] * 5])
        check(EVERY[name], partial(make_query, matrix, {0: "yes", 1: "no"}, size, solver))

    def test_on_rows_with_no_features(self, name, solver, make_query):
        matrix = sparse.csr_matrix((12, 3), dtype=np.float32)
        check(EVERY[name], partial(make_query, matrix, {0: "yes", 1: "no"}, 4, solver))
