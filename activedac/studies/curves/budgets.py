"""The numbers of labels at which every setting of a study is scored.

They follow from the data and the budget alone, so adding a setting changes no other's figures.
"""

from collections.abc import Sequence

# 1, 2, 5, 10, 20, 50 and so on.
ROUND_NUMBERS = [digit * 10**power for power in range(9) for digit in (1, 2, 5)]
_FEWEST_STEPS = 10
_POINTS_FOR_LARGE_FOLDS, _POINTS_FOR_SMALL_FOLDS, _TEST_ROWS_SCORED = 50, 400, 10_000_000


def most_points(test_rows: int) -> int:
    """How often a curve is scored at most: less often, the larger its test fold."""
    affordable = _TEST_ROWS_SCORED // test_rows
    return max(_POINTS_FOR_LARGE_FOLDS, min(affordable, _POINTS_FOR_SMALL_FOLDS))


def common_budgets(budget: int | None, pool_size: int, test_rows: int, usual: int) -> list[int]:
    """Round steps up to the budget or the smallest pool.

    The step is the corpus's `usual` batch size, unless the curve is very short or very long.
    """
    end = min(budget or pool_size, pool_size)
    fine = max(n for n in ROUND_NUMBERS if n <= max(min(usual, end // _FEWEST_STEPS), 1))
    step = min(n for n in ROUND_NUMBERS if n >= fine and n * most_points(test_rows) >= end)
    return sorted({*range(step, end + 1, step), *([end] if end == budget else [])})


def budgets_from_seed(budgets: Sequence[int], seed_size: int) -> list[int]:
    """The budgets of one curve, which starts when its seed is labelled or, with guesses, at 0."""
    return [min(seed_size, budgets[-1]), *(budget for budget in budgets if budget > seed_size)]
