import numpy as np
import pytest

from activedac import DialogueActClassifier, DialogueFeatures
from activedac.models.fitting import fit
from activedac.models.labels import Labels
from activedac.models.pool import Pool, unlabelled_sample
from activedac.models.settings import ModelSettings


@pytest.fixture(scope="module")
def pool(demo_corpus):
    features = DialogueFeatures()
    matrix = features.fit_transform(demo_corpus.utterances)
    return Pool(matrix, features.block_columns, demo_corpus.utterances)


@pytest.fixture(scope="module")
def given(demo_corpus):
    return np.where(np.random.default_rng(0).random(len(demo_corpus)) < 0.25, demo_corpus.acts, "")


def test_a_trained_model_is_the_same_fit(pool, given):
    fitted, rows = fit(pool, Labels.of(given), ModelSettings()), np.arange(len(pool))
    classifier = DialogueActClassifier().fit(pool.utterances, given)
    assert np.allclose(
        classifier.predict_proba(pool.utterances), fitted.probabilities(rows), 0, 1e-4
    )


def test_held_out_scores_do_not_depend_on_what_was_asked_before(pool, given):
    first, second = (fit(pool, Labels.of(given), ModelSettings()) for _ in "ab")
    first.cross_validate(limit=20)
    assert np.array_equal(first.held_out.scores, second.held_out.scores)


def test_a_held_out_row_is_scored_without_its_own_label(pool, given, rng):
    shuffled = given.copy()
    shuffled[given != ""] = rng.choice(["a", "b"], np.count_nonzero(given != ""))
    fitted = fit(pool, labels := Labels.of(shuffled), ModelSettings(cost=10))
    assert np.mean(fitted.predict(labels.rows) == labels.classes) > 0.95
    assert np.mean(fitted.held_out.scores.argmax(axis=1) == fitted.held_out.classes) < 0.62


def test_a_warm_start_ends_close_to_a_fresh_fit(pool, given):
    labels, rows = Labels.of(given), np.arange(len(pool))
    settings = ModelSettings(cost=0.2)
    warm = fit(pool, labels, settings, start=fit(pool, labels.take(slice(-20)), settings))
    assert np.mean(warm.predict(rows) == fit(pool, labels, settings).predict(rows)) > 0.9


@pytest.mark.parametrize("size", [10, 3005, 3006, 50_000])
def test_a_pool_cut_down_to_its_sample_has_the_same_sample(size):
    labelled = np.arange(0, 10, 2)
    kept = np.union1d(labelled, sample := unlabelled_sample(size, labelled))
    assert len(sample) <= 3000
    assert np.array_equal(kept[unlabelled_sample(len(kept), kept.searchsorted(labelled))], sample)
