import numpy as np

from activedac.dialogue import Utterances
from activedac.models.derived_guesses import from_examples
from activedac.scheme import Dimension

EXAMPLES = {"ask": ["Is it open?"], "thank": ["thanks a lot", "cheers"], "other": []}


def test_rows_like_an_example_get_its_act_and_no_others_do():
    texts = ["is the shop open?", "Thanks a lot!", "we close at nine", "CHEERS", ""]
    guesses = from_examples(Utterances.of(texts), Dimension("move"), EXAMPLES)
    assert (guesses.source, guesses.dimension) == ("examples", "move")
    assert guesses.covered.tolist() == [True, True, False, True, False]
    assert guesses.table(np.array([0, 1, 3]), ["ask", "thank"]).tolist() == [[1, 0], [0, 1], [0, 1]]


def test_an_example_speaks_only_for_the_few_rows_most_like_it():
    texts = ["cheers mate"] * 50 + ["cheers"] + ["fine"] * 50
    guesses = from_examples(Utterances.of(texts), Dimension(), EXAMPLES)
    assert guesses.covered.sum() == 5
    assert guesses.covered[50]


def test_without_a_like_row_or_an_example_there_are_no_guesses():
    assert from_examples(Utterances.of(["fine"]), Dimension(), EXAMPLES) is None
    assert from_examples(Utterances.of([""]), Dimension(), {"a": [" "], "b": []}) is None
