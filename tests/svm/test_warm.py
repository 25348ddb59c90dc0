import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.svm import LinearSVC

from activedac.svm import WarmSVM, best_classes, linear_scores, margins, operator, padded
from activedac.svm.averaging import RunningAverage
from activedac.svm.weights import raw

COST = 0.3
ROWS = np.arange(400)


def problem(class_count):
    rng = np.random.default_rng(class_count)
    matrix = sparse.random(len(ROWS), 120, 0.08, "csr", np.float32, rng)
    noisy = matrix @ rng.normal(size=(120, class_count)) + rng.normal(size=(400, class_count))
    classes = noisy.argmax(axis=1)
    classes[:class_count] = np.arange(class_count)
    return matrix, classes


def objective(matrix, classes, weights):
    signs = np.where(classes[:, None] == np.arange(weights.shape[1]), 1, -1)
    slack = np.maximum(1 - signs * (matrix @ weights[:-1] + weights[-1]), 0)
    return (weights**2).sum() / 2 + COST * (slack**2).sum()


def assert_optimal(svm, matrix, rows, classes, rng):
    class_count = classes.max() + 1
    svm.fit(rows, classes, class_count, COST, rng, tolerance=1e-5)
    reference = LinearSVC(C=COST, tol=1e-8, max_iter=100_000).fit(matrix[rows], classes)
    weights = np.vstack([reference.coef_.T, reference.intercept_])
    expected = objective(
        matrix[rows], classes, np.hstack([-weights, weights]) if class_count == 2 else weights
    )
    found = objective(matrix[rows], classes, svm.weights[:, :class_count].astype(float))
    assert found == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("class_count", [2, 5, 16, 43, 70])
class TestReachesLinearSVCsObjective:
    def test_from_cold(self, class_count, rng):
        matrix, classes = problem(class_count)
        assert_optimal(WarmSVM(matrix), matrix, ROWS, classes, rng)

    def test_after_new_rows(self, class_count, rng):
        matrix, classes = problem(class_count)
        svm = WarmSVM(matrix)
        for count in (100, 150, 300):
            svm.fit(ROWS[:count], classes[:count], class_count, COST, rng)
        assert_optimal(svm, matrix, ROWS, classes, rng)

    def test_after_corrected_and_withdrawn_labels(self, class_count, rng):
        matrix, classes = problem(class_count)
        svm = WarmSVM(matrix)
        svm.fit(ROWS, classes, class_count, COST, rng)
        classes[100:130] = (classes[100:130] + 1) % class_count
        assert_optimal(svm, matrix, ROWS, classes, rng)
        kept = rng.permutation(np.delete(ROWS, slice(200, 260)))
        assert_optimal(svm, matrix, kept, classes[kept], rng)

    def test_after_a_new_class(self, class_count, rng):
        matrix, classes = problem(class_count)
        svm = WarmSVM(matrix)
        svm.fit(ROWS[:380], classes[:380], class_count, COST, rng)
        classes[380:] = class_count
        assert_optimal(svm, matrix, ROWS, classes, rng)


def solved(matrix, classes, rng, svm=None, cost=COST, **options):
    svm = svm or WarmSVM(matrix)
    svm.fit(ROWS, classes, 5, cost, rng, tolerance=1e-6, **options)
    return svm, linear_scores(matrix, ROWS, svm.weights, 5, svm.used_columns)


@pytest.mark.parametrize("warm", [False, True])
class TestAgreesWithLinearSVC:
    def test_with_example_weights(self, warm, rng):
        matrix, classes = problem(5)
        weights = rng.choice([0, 0.2, 1, 4], len(ROWS))
        svm = solved(matrix, classes, rng)[0] if warm else None
        reference = LinearSVC(C=COST, tol=1e-8).fit(matrix, classes, sample_weight=weights)
        found = solved(matrix, classes, rng, svm, example_weights=weights)[1]
        np.testing.assert_allclose(found, reference.decision_function(matrix), atol=0.01)

    def test_with_scales_and_another_cost(self, warm, rng):
        matrix, classes = problem(5)
        scales = np.repeat([2, 0, 0.5, 0], 30)
        svm = (
            solved(matrix, (classes + ROWS // 390) % 5, rng, scales=scales[::-1])[0]
            if warm
            else None
        )
        scaled = matrix.toarray() * scales
        reference = LinearSVC(C=0.1, tol=1e-8).fit(scaled, classes)
        svm, found = solved(matrix, classes, rng, svm, cost=0.1, scales=scales)
        np.testing.assert_allclose(found, reference.decision_function(scaled), atol=0.01)
        assert svm.used_columns == 90
        assert not svm.weights[:-1][scales == 0].any()


@pytest.mark.parametrize("change", [{"cost": 3}, {"scales": np.full(120, 3)}])
def test_a_changed_cost_or_scale_is_solved_in_full(change, rng):
    matrix, classes = problem(5)
    svm = solved(matrix, classes, rng)[0]
    svm.fit(ROWS, classes, 5, rng=rng, **{"cost": COST} | change)
    expected = solved(matrix, classes, rng, **change)[1]
    assert abs(linear_scores(matrix, ROWS, svm.weights, 5) - expected).mean() < 0.04


@pytest.fixture(scope="module")
def noisy_stream():
    """Like utterances, the rows share much, so that a step on one moves the scores of all."""
    rng = np.random.default_rng(0)
    common = rng.normal(0.3, 0.3, (9000, 20))
    matrix = sparse.hstack([common, sparse.random(9000, 500, 0.02, random_state=rng)], "csr")
    classes = (common[:, :4] + rng.normal(0, 0.3, (9000, 4))).argmax(axis=1)
    return matrix.astype(np.float32), classes


def test_averaged_rounds_move_less_and_stay_near_the_optimum(noisy_stream, rng, monkeypatch):
    matrix, classes = noisy_stream

    def scores_after(svm, count, tolerance=None):
        svm.fit(np.arange(count), classes[:count], 4, 0.15, rng, tolerance)
        return linear_scores(matrix, np.arange(8000, 9000), svm.weights, 4)

    def rounds(svm):
        return np.array([scores_after(svm, count) for count in range(6000, 8001, 100)])[5:]

    svm, optimum = WarmSVM(matrix), scores_after(WarmSVM(matrix), 8000, 1e-5)
    averaged = rounds(svm)
    assert abs(averaged[-1] - optimum).mean() < 0.06
    np.testing.assert_allclose(scores_after(svm, 8000, 1e-5), optimum, atol=0.01)
    monkeypatch.setattr("activedac.svm.warm._AVERAGED_ROUNDS", 1)
    plain = rounds(WarmSVM(matrix))
    assert abs(np.diff(averaged, axis=0)).mean() < 0.6 * abs(np.diff(plain, axis=0)).mean()


def test_the_average_covers_the_commonest_used_columns_and_the_intercept(monkeypatch):
    monkeypatch.setattr("activedac.svm.averaging.COMMON_COLUMNS", 2)
    matrix, weights = sparse.csr_matrix(np.tril(np.ones((4, 4)))), np.zeros((5, 1), np.float32)
    average = RunningAverage(raw(matrix), np.array([False, True, True, True]), weights)
    weights += 4
    average.update(weights, 0.25)
    assert weights.ravel().tolist() == [4, 1, 1, 4, 1]
    average.restore_latest(weights)
    assert (weights == 4).all()


def test_a_warm_round_does_not_lean_to_the_examples_that_it_saw_last(noisy_stream, rng):
    matrix, classes = noisy_stream
    svm, rows, intercepts = WarmSVM(matrix), np.arange(2000), []
    for count in range(1800, 2000, 10):
        svm.fit(rows[:count], classes[:count], 4, 0.15, rng)
        intercepts.append(linear_scores(matrix, rows, svm.weights, 4).mean(axis=0))
    assert np.std(intercepts, axis=0).max() < 0.015


@given(st.integers(1, 30), st.integers(1, 20), st.integers(2, 120), st.floats(0, 1))
def test_kernels_agree_with_numpy(height, width, class_count, density):
    rng = np.random.default_rng(height)
    matrix = sparse.random(height, width, density, "csr", np.float32, rng)
    weights = rng.normal(size=(width + 1, class_count))
    rows = rng.integers(height, size=7)
    scores = linear_scores(matrix, rows, padded(weights), class_count)
    np.testing.assert_allclose(scores, matrix[rows] @ weights[:-1] + weights[-1], atol=1e-4)
    np.testing.assert_array_equal(best_classes(scores), scores.argmax(axis=1))
    np.testing.assert_allclose(margins(scores), np.diff(np.sort(scores))[:, -1], atol=1e-6)
    tall = rng.normal(size=(height, class_count))
    np.testing.assert_allclose(operator(matrix).rmatmat(tall), matrix.T @ tall, atol=1e-4)


def test_a_fit_to_many_examples_comes_close_to_the_optimum(rng):
    matrix = sparse.random(21_000, 300, 0.03, "csr", np.float32, rng)
    classes = (matrix @ rng.normal(size=(300, 3)) + rng.normal(size=(21_000, 3))).argmax(axis=1)
    found = []
    for tolerance in (None, 1e-5):
        svm = WarmSVM(matrix)
        svm.fit(np.arange(21_000), classes, 3, COST, rng, tolerance)
        found.append(objective(matrix, classes, svm.weights[:, :3].astype(float)))
    assert found[0] == pytest.approx(found[1], rel=2e-3)
