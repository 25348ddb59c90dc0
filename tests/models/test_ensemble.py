import numpy as np
import pytest
from scipy import sparse

from activedac.guesses import Guesses
from activedac.models.fitting import fit
from activedac.models.labels import Labels
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings
from activedac.scheme import Dimension, join_acts

ROWS = np.arange(600)
NAMES = np.array(list("abcd"), dtype=object)


@pytest.fixture(scope="module")
def data():
    """Noisy features of four amounts. One act is the largest; several are all those above 0.5."""
    rng = np.random.default_rng(0)
    amounts = rng.normal(size=(len(ROWS), 4))
    pool = Pool(sparse.csr_array(amounts + rng.normal(0, 0.4, amounts.shape), dtype=np.float32))
    sets = np.array([join_acts(NAMES[row > 0.5]) for row in amounts], dtype=object)
    return pool, {False: NAMES[amounts.argmax(axis=1)], True: sets}


def fitted(data, count, guessed=(), several=False, **settings):
    pool, gold = data
    labels = Labels.of(np.where(count > ROWS, gold[several], ""), several=several)
    guesses = [Guesses.of(str(n), Dimension(several=several), g) for n, g in enumerate(guessed)]
    return fit(pool, labels, ModelSettings(**settings), guesses=guesses)


def accuracy(model, gold):
    return np.mean(model.answers(ROWS[300:]) == gold[300:])


@pytest.mark.parametrize("several", [False, True])
def test_before_any_label_a_guess_is_taken_at_its_word(data, several, rng):
    guessed = np.where(rng.random(len(ROWS)) < 0.8, data[1][several], "a")
    assert fitted(data, 0, [guessed], several).answers(ROWS).tolist() == guessed.tolist()


@pytest.mark.parametrize("several", [False, True])
def test_trust_is_learned_for_each_source(data, several, rng):
    gold = data[1][several]
    alone, useless = accuracy(fitted(data, 100, (), several), gold), rng.permutation(gold)
    assert accuracy(fitted(data, 100, [useless], several), gold) > alone - 0.05
    assert accuracy(fitted(data, 100, [useless, gold], several), gold) > 0.97 > alone + 0.1


def test_a_source_that_confuses_two_acts_is_corrected(data):
    gold = data[1][False]
    model = fitted(data, 200, [np.where(gold == "a", "b", gold)])
    assert accuracy(model, gold) > 0.9


def test_guesses_teach_a_model_that_needs_none(data):
    pool, gold = data[0], data[1][False]
    taught = fitted(data, 0, [np.where(ROWS < 300, gold, "")])
    assert accuracy(taught, gold) > accuracy(fitted(data, 300), gold) - 0.03
    weights = taught.ensemble.merged_weights(taught.ensemble.stacks[0])
    scores = pool.matrix @ weights[:-1] + weights[-1]
    assert np.allclose(scores, taught.scores_elsewhere(pool.matrix, ROWS), atol=1e-4)


def test_the_closest_calls_hold_the_wrong_guesses(data, rng):
    gold, is_wrong = data[1][False], rng.random(len(ROWS)) < 0.1
    model = fitted(data, 0, [np.where(is_wrong, np.where(gold == "a", "b", "a"), gold)])
    closest = np.argsort(model.choice.margins(model.scores(ROWS)))[: len(ROWS) // 5]
    assert is_wrong[closest].sum() > 0.7 * is_wrong.sum()


@pytest.mark.parametrize("solver", ["warm", "liblinear"])
def test_each_of_several_acts_has_a_calibrated_probability(data, solver):
    model = fitted(data, 300, several=True, solver=solver)
    truth = Labels.of(data[1][True], several=True).classes[300:]
    probabilities = model.probabilities(ROWS[300:])
    for low, high in [(0, 0.2), (0.2, 0.8), (0.8, 1)]:
        within = (low <= probabilities) & (probabilities <= high)
        assert probabilities[within].mean() == pytest.approx(truth[within].mean(), abs=0.07)
    assert np.mean(model.predict(ROWS[300:]) == truth) > 0.85
    assert "none" in model.answers(ROWS)


def test_no_row_is_left_without_an_act_unless_a_label_was(data):
    labels = Labels.of(np.where(data[1][True] == "none", "", data[1][True]), several=True)
    assert "none" not in fit(data[0], labels, ModelSettings()).answers(ROWS)


def test_held_out_scores_never_saw_their_label(data, rng):
    noise = rng.permutation(data[1][False])
    labels, guesses = Labels.of(noise[:60]), Guesses.of("x", Dimension(), rng.permutation(noise))
    found = fit(data[0], labels, ModelSettings(), guesses=[guesses]).held_out
    assert np.mean(found.scores.argmax(axis=1) == found.classes) < 0.42
