import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.svm import LinearSVC

from activedac.svm import WarmSVM, best_classes, linear_scores, margins, operator, padded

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
