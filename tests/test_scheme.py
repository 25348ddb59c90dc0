import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from activedac.guesses import Guesses
from activedac.scheme import Dimension, join_acts, split_acts

SEVERAL = Dimension(several=True)


@given(st.lists(st.sampled_from(["ask", "tell", "wh question"])), st.sampled_from("+;,|#"))
def test_a_set_has_one_spelling_however_it_was_typed(acts, separator):
    assert join_acts(split_acts(f" {separator}".join(acts))) == join_acts(reversed(acts))
    assert split_acts(join_acts(acts)) == sorted(set(acts))


@pytest.mark.parametrize(
    ("dimension", "answers", "expected"),
    [
        (Dimension(), ["a", "b", "b"], "b"),
        (Dimension(), ["b", "a"], "b"),
        (SEVERAL, ["a+b", "b+c", "a+c+d"], "a+b+c"),
        (SEVERAL, ["a+b", "b+c"], "a+b"),
        (SEVERAL, ["a", "b", "none"], "none"),
    ],
)
def test_votes_are_counted_act_by_act(dimension, answers, expected):
    assert dimension.vote(answers) == expected


def test_a_dimension_applies_to_its_speakers_in_any_case():
    speakers = np.array(["Teacher ", "pupil", "", "teacher"], dtype=object)
    assert Dimension(speakers=("teacher",)).applies_to(speakers).tolist() == [1, 0, 0, 1]


def test_a_guess_of_no_act_is_a_guess_and_one_of_an_unknown_act_is_not():
    cells = np.array(["a+b", "", "none", "z", "z+b"], dtype=object)
    guesses = Guesses.of("model", SEVERAL, cells).only(["a", "b"])
    assert guesses.covered.tolist() == [1, 0, 1, 0, 1]
    assert guesses.table(np.array([0, 4]), ["b", "c", "a"]).tolist() == [[1, 0, 1], [1, 0, 0]]
