"""LinearSVC's objective (one against the rest, squared hinge), solved from the last solution."""

import numpy as np
from scipy import sparse

from activedac.svm.averaging import RunningAverage
from activedac.svm.descent import Problem, add_examples, descend
from activedac.svm.lanes import padded_zeros
from activedac.svm.weights import padded, raw

# The duality gap, as a share of the objective, at which a full solve and a warm round stop.
FULL_TOLERANCE, WARM_TOLERANCE = 0.005, 0.1
MAX_PASSES, MAX_SWEEPS = 2000, 5
# A warm sweep visits this many examples for each new one, so its work follows the batch size.
VISITS_PER_EXAMPLE, FEWEST_VISITS = 20, 1000
# With this many examples, a last sweep over them all gains as much as several more passes would.
_MANY_EXAMPLES, _TOLERANCE_FOR_MANY = 20_000, 0.05
_LEAST_COST = 1e-20  # an example with less is left out, since the step divides by it
# Weights are averaged over the rounds that brought the last 4% of the examples, but over at most
# four. A round counts as 100 examples or more, so a small model follows each answer at once.
_AVERAGED_SHARE, _AVERAGED_ROUNDS, _SMALLEST_ROUND = 0.04, 4, 100


class WarmSVM:
    """A linear SVM over rows of one fixed matrix, which keeps its duals between fits.

    Attributes
    ----------
    weights : array
        Features by padded classes, with the intercepts last, as `linear_scores` takes them.
    used_columns : int
        The columns from here on have a scale of 0, and so no weight.
    """

    def __init__(self, matrix: sparse.csr_array) -> None:
        self._matrix = raw(matrix)
        self.weights = padded_zeros(matrix.shape[1] + 1, 1)
        self.used_columns: int = matrix.shape[1]
        self._duals = padded_zeros(0, 1)
        self._scales: np.ndarray | None = None
        self._ones = np.ones(matrix.shape[1], dtype=np.float32)
        nothing = np.empty(0, dtype=np.intp)
        self._problem = Problem(nothing, nothing[:, None], self._ones[:0], 0, self._ones, 0)
        self._average: RunningAverage | None = None

    def fit(
        self,
        rows: np.ndarray,
        classes: np.ndarray,
        class_count: int,
        cost: float,
        rng: np.random.Generator,
        tolerance: float | None = None,
        example_weights: np.ndarray | None = None,
        scales: np.ndarray | None = None,
    ) -> None:
        """Bring the weights up to date with these examples.

        Parameters
        ----------
        rows : array of int
            Distinct rows of the matrix.
        classes : array
            Each one's class, from 0 to `class_count` - 1, or a table of rows by classes that
            marks any number of them.
        cost : float
            The SVM's C.
        tolerance : float, optional
            Solve until the duality gap is this share of the objective. Without it, a fit that
            changes few of the examples and nothing else does only a little work for each.
        example_weights : array, optional
            Multiplies each example's C, as scikit-learn's `sample_weight` does.
        scales : array, optional
            Fit as if each column were multiplied by its scale. The weights still apply to the
            matrix as it is. To change the scales, pass a new array.
        """
        costs = np.full(len(rows), cost, dtype=np.float32)
        if example_weights is not None:
            costs *= example_weights
        counted = costs > _LEAST_COST
        rows, classes = (
            rows[counted].astype(np.intp),
            _listed(classes[counted], self._problem.classes.shape[1]),
        )
        squares = self._problem.squared_scales
        if scales is not self._scales:
            self._scales = scales
            squares = np.square(self._ones if scales is None else scales, dtype=np.float32)
            self.used_columns = len(squares) - int(np.r_[squares[::-1] != 0, True].argmax())
        problem = Problem(rows, classes, costs[counted], class_count, squares, self.used_columns)
        if self._average:
            self._average.restore_latest(self.weights)
        new_classes = class_count != self._problem.class_count
        changed = self._move_to(problem)
        if not len(rows):
            self._average = None
        elif tolerance is not None or 2 * len(changed) > len(rows):
            usual = _TOLERANCE_FOR_MANY if len(rows) > _MANY_EXAMPLES else FULL_TOLERANCE
            self._solve(tolerance or usual, rng)
            self._average = None
        else:
            self._catch_up(changed, new_classes, rng)
            self._update_average(len(changed), restart=new_classes)

    def _solve(self, tolerance: float, rng: np.random.Generator) -> None:
        count = len(self._problem.rows)
        for _ in range(MAX_PASSES):
            if self._visit(rng.permutation(count), np.ones(count)) < tolerance:
                break
        self._sweep(count, rng)

    def _catch_up(self, changed: np.ndarray, new_classes: bool, rng: np.random.Generator) -> None:
        count = len(self._problem.rows)
        self._visit(rng.permutation(changed), np.ones(len(changed)))
        visits = max(VISITS_PER_EXAMPLE * len(changed), min(FEWEST_VISITS, 10 * count))
        if new_classes:  # every example has something to teach a new class
            self._sweep(3 * count, rng)
        for _ in range(MAX_SWEEPS):
            if self._sweep(visits, rng) < WARM_TOLERANCE:
                break

    def _sweep(self, visits: int, rng: np.random.Generator) -> float:
        """Visit random examples with steps that shrink to 0, so that the last leave no mark."""
        count = len(self._problem.rows)
        passes = [min(count, left) for left in range(visits, 0, -count)]
        order = np.concatenate([rng.choice(count, size, replace=False) for size in passes])
        return self._visit(order, np.linspace(1, 0, visits))

    def _visit(self, order: np.ndarray, step_sizes: np.ndarray) -> float:
        sizes = step_sizes.astype(np.float32)
        return descend(self._matrix, self._problem, order, sizes, self.weights, self._duals)

    def _update_average(self, changed: int, restart: bool) -> None:
        count = len(self._problem.rows)
        rounds = min(_AVERAGED_SHARE * count / max(changed, _SMALLEST_ROUND), _AVERAGED_ROUNDS)
        if rounds <= 1:
            self._average = None
        elif restart or not self._average:
            is_used = self._problem.squared_scales > 0
            self._average = RunningAverage(self._matrix, is_used, self.weights)
        else:
            self._average.update(self.weights, 1 / rounds)

    def _move_to(self, new: Problem) -> np.ndarray:
        """Keep the duals of the examples that stay. Return the examples that need a visit."""
        old, self._problem = self._problem, new
        self._make_room(len(new.rows), new.class_count)
        known = len(old.rows)
        before = now = np.arange(known)
        wider = (0, 0), (0, new.classes.shape[1] - old.classes.shape[1])
        old_classes = np.pad(old.classes, wider, constant_values=-1)
        if not (
            np.array_equal(new.rows[:known], old.rows)
            and np.array_equal(new.classes[:known], old_classes)
        ):
            _, before, now = np.intersect1d(old.rows, new.rows, True, return_indices=True)
            same = (old_classes[before] == new.classes[now]).all(axis=1)
            before, now = before[same], now[same]
            gone = np.delete(np.arange(known), before)
            add_examples(self._matrix, old, gone, self.weights, -self._duals[gone])
            kept = self._duals[before]
            self._duals[:known] = 0
            self._duals[now] = kept
        everything = np.arange(len(new.rows))
        if new.squared_scales is old.squared_scales:
            return np.delete(everything, now[new.costs[now] == old.costs[before]])
        self.weights[:] = 0
        add_examples(self._matrix, new, everything, self.weights, self._duals)
        return everything

    def _make_room(self, examples: int, class_count: int) -> None:
        if class_count > self.weights.shape[1]:
            self.weights = padded(self.weights, class_count)
            self._duals = padded(self._duals, class_count)
        if examples > len(self._duals):
            grown = padded_zeros(max(examples, 2 * len(self._duals)), self.weights.shape[1])
            grown[: len(self._duals)] = self._duals
            self._duals = grown


def _listed(classes: np.ndarray, width: int) -> np.ndarray:
    """Each example's classes in a row of at least `width`, padded with -1."""
    if classes.ndim == 1:
        return classes.astype(np.intp).reshape(-1, 1)
    examples, columns = np.nonzero(classes)
    places = np.arange(len(examples)) - examples.searchsorted(examples)
    listed = np.full((len(classes), max(width, places.max(initial=0) + 1)), -1, dtype=np.intp)
    listed[examples, places] = columns
    return listed
