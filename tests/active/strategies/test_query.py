from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from activedac import UserError
from activedac.active.strategies.shortlist import Shortlist


def column(scores, act):
    return scores[:, act]


def closure(act):
    return lambda scores: scores[:, act]


class Changing:
    def __call__(self, scores):
        return scores[:, self.act]

    def set(self, act):
        self.act = act
        return self


@pytest.mark.parametrize(
    "measure_of", [closure, lambda act: partial(column, act=act), Changing().set]
)
def test_lowest_is_exact_for_each_of_several_measures(measure_of, demo_query):
    query = demo_query(100, 5)
    scores = query.scores(query.candidates)
    for act in (0, 1, 2, 0):
        expected = query.candidates[np.argsort(scores[:, act], kind="stable")[:5]]
        assert query.lowest(measure_of(act)).tolist() == expected.tolist()


def test_a_shortlist_that_has_served_a_few_rows_can_serve_many(demo_query):
    query = demo_query(100, 5)
    for act, count in [(0, 5), (1, 5), (0, 900), (1, 0)]:
        found = query.lowest(closure(act), count, shortlist=f"act {act}")
        assert found.tolist() == query.lowest(closure(act), count).tolist()
        assert len(found) == count


def test_a_measure_of_the_wrong_shape_is_named(demo_query):
    with pytest.raises(UserError, match="one number for each row"):
        demo_query(100, 5).lowest(lambda scores: scores.max(axis=0))


def test_a_query_shows_texts_lengths_and_dialogues(demo_query, demo_corpus):
    query, spoken = demo_query(100, 5), demo_corpus.utterances
    assert query.texts[700] == spoken.text[700]
    assert query.dialogues[700] == spoken.dialogue[700]
    assert query.lengths[700] == spoken.text[700].count(" ") + 1
    with pytest.raises(UserError, match="no texts"):
        _ = replace(query, utterances=None).texts


def test_a_shortlist_finds_the_best_rows_and_scores_far_less(rng):
    values, is_asked = rng.random(50_000), np.zeros(50_000, dtype=bool)
    shortlist, scored = Shortlist(), []

    def measure(rows):
        scored.append(len(rows))
        return values[rows]

    def take_batches(count):
        for _ in range(count):
            is_asked[shortlist.best(is_asked, 5000, 20, 20, measure)] = True

    take_batches(10)
    assert is_asked[np.argsort(values)[:200]].all()
    risen = np.flatnonzero(values > 0.999)
    values[risen] = -1
    take_batches(60)
    assert is_asked[risen].all()
    assert is_asked.sum() == 70 * 20
    assert sum(scored) < 70 * len(values) / 20
