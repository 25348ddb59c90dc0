import numpy as np
import pytest
from scipy import sparse

from activedac.models.multitask import Task, Training, retrain, train
from activedac.models.multitask.losses import concordance_loss, cross_entropy
from activedac.models.multitask.network import Network

ROWS = np.arange(12)


def numerical_gradient(loss, values, step):
    gradient = np.zeros(values.shape)
    for place in np.ndindex(values.shape):
        kept = values[place]
        values[place] = kept + step
        above = loss()
        values[place] = kept - step
        gradient[place] = (above - loss()) / (2 * step)
        values[place] = kept
    return gradient


def problem(seed):
    rng = np.random.default_rng(seed)
    matrix = sparse.random(len(ROWS), 5, 0.6, "csr", np.float32, random_state=seed)
    return matrix, [
        Task("act", ROWS % 3.0, tuple("abc")),
        Task("mood", np.where(ROWS < 10, ROWS % 2, np.nan), tuple("xy")),
        Task("arousal", rng.uniform(1, 5, len(ROWS))),
    ]


@pytest.mark.parametrize("seed", range(5))
def test_loss_gradients_match_finite_differences(seed):
    rng = np.random.default_rng(seed)
    for loss, outputs, targets in [
        (cross_entropy, rng.normal(size=(7, 4)), rng.integers(4, size=7)),
        (concordance_loss, rng.normal(1, 2, size=(7, 1)), rng.normal(size=7)),
    ]:
        numerical = numerical_gradient(
            lambda f=loss, o=outputs, t=targets: f(o, t)[0], outputs, 1e-6
        )
        assert np.allclose(loss(outputs, targets)[1], numerical, atol=1e-6)


def test_concordance_asks_for_agreement_and_not_just_correlation():
    ratings = np.array([-1.0, 1.0])
    for guesses, concordance in [(ratings, 1), (-ratings, -1), (ratings + 1, 2 / 3)]:
        loss = concordance_loss(guesses[:, None], ratings)[0] / 2
        assert loss == pytest.approx(1 - concordance, abs=1e-3)


@pytest.mark.parametrize("task", range(3))
@pytest.mark.parametrize("seed", range(3))
def test_a_step_follows_the_numerical_gradient_of_every_weight(seed, task):
    rng = np.random.default_rng(seed)
    network = Network(*problem(seed), ROWS, 0.8, rng)
    network.shared[:] = rng.normal(size=network.shared.shape)
    head, batch = network.heads[task], np.arange(8)
    head.size_limit = np.inf
    layers = (network.shared, head.weights)
    numerical = [
        numerical_gradient(lambda: network.gradients(head, batch).loss, layer, 3e-3)
        for layer in layers
    ]
    before = [layer.copy() for layer in layers]
    network.step(head, batch, shared_rate=1, head_rate=len(batch))
    for old, new, gradient in zip(before, layers, numerical, strict=True):
        assert np.abs(gradient).max() > 0.1
        assert np.allclose(old - new, gradient, atol=5e-3, rtol=5e-3)


@pytest.mark.parametrize("task", [1, 2])
def test_an_auxiliary_step_changes_what_the_act_head_sees(task):
    network = Network(*problem(0), ROWS, 0.8, np.random.default_rng(0))
    before = network.represent(ROWS) @ network.heads[0].weights
    network.step(network.heads[task], np.arange(8), 0.1, 0.1)
    assert not np.allclose(network.represent(ROWS) @ network.heads[0].weights, before, atol=1e-3)


def test_the_best_epoch_is_kept_and_can_be_replayed():
    matrix, tasks = problem(0)
    verdicts, seen, settings = iter([0.1, 0.3, 0.9, 0.2, 0.5]), [], Training(epochs=5)

    def judge(outputs):
        seen.append(outputs)
        return next(verdicts)

    trained = train(matrix, tasks, ROWS[:9], ROWS[9:], judge, "uniform", settings, [0])
    assert np.allclose(matrix[9:] @ trained.weights[:-1] + trained.weights[-1], seen[2], atol=1e-5)
    again = retrain(matrix, tasks, ROWS[:9], trained, settings, [0])
    assert np.array_equal(again.weights, trained.weights)
