from itertools import permutations

import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from activedac.project.quality.agreement import agreement_by_act, confused_pairs, krippendorff_alpha
from activedac.scheme import Dimension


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
    found = confused_pairs(votes(a="xyxxzx", b="yxxzz.", c="y....."), Dimension())
    assert found.values.tolist() == [["x", "y", 2, 2 / 4], ["x", "z", 1, 1 / 5]]
    assert confused_pairs(votes(a="xy", b="xy"), Dimension()).empty


def test_sets_get_credit_for_their_overlap_and_each_act_has_its_own_alpha():
    sets = votes(a=["x+y", "none", "x", "x+z"], b=["x", "none", "x", "x+y"])
    # MASI distances: 2/3 from a pair to x, 8/9 between the two pairs, and 1 to none.
    observed, expected = (2 / 3 + 8 / 9) / 4, (9 * 2 / 3 + 2 * 8 / 9 + 12) / 28
    assert krippendorff_alpha(sets, several=True) == pytest.approx(1 - observed / expected)
    by_act = agreement_by_act(sets, Dimension(several=True))
    assert by_act["rows"].to_dict() == {"x": 3, "y": 2, "z": 1}
    assert by_act["alpha"].to_dict() == pytest.approx({"x": 1, "y": -1 / 6, "z": 0})
    assert confused_pairs(sets, Dimension(several=True)).values.tolist() == [["y", "z", 1, 1 / 2]]
