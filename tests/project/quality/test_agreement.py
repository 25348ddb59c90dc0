from itertools import permutations

import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from activedac.project.quality.agreement import confused_pairs, krippendorff_alpha


def votes(**coders):
    """Each coder's acts as a string, with a dot for a row that they did not answer."""
    answers = [(row, name, act) for name, acts in coders.items() for row, act in enumerate(acts)]
    return pd.DataFrame(answers, columns=["row", "annotator", "act"]).query("act != '.'")


def disagreement(acts):
    return sum(first != second for first, second in permutations(acts, 2)) / (len(acts) - 1)


@given(st.lists(st.text("xyz.", min_size=8, max_size=8), min_size=3, max_size=3))
def test_alpha_follows_its_definition_when_answers_are_missing(coders):
    units = [[act for act in unit if act != "."] for unit in zip(*coders, strict=True)]
    units = [unit for unit in units if len(unit) > 1]
    pooled = [act for unit in units for act in unit]
    assume(len(set(pooled)) > 1)
    expected = 1 - sum(map(disagreement, units)) / disagreement(pooled)
    found = krippendorff_alpha(votes(**dict(zip("abc", coders, strict=True))))
    assert found == pytest.approx(expected)


def test_alpha_needs_a_shared_row():
    assert krippendorff_alpha(votes(a="xy..", b="..xy")) is None
    assert krippendorff_alpha(votes(a="xy", b="x.")) == 1


def test_a_confused_pair_counts_each_row_once_in_either_order():
    found = confused_pairs(votes(a="xyxxzx", b="yxxzz.", c="y....."))
    assert found.values.tolist() == [["x", "y", 2, 2 / 4], ["x", "z", 1, 1 / 5]]
    assert confused_pairs(votes(a="xy", b="xy")).empty
