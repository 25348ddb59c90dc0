import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from activedac.studies import metrics


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1))
def test_scores_are_scikit_learns(pairs):
    gold, predicted = np.array(pairs).T
    assert metrics.scores(metrics.confusion(gold, predicted, 6)) == pytest.approx(
        {
            "accuracy": reference.accuracy_score(gold, predicted),
            "macro_f1": reference.f1_score(gold, predicted, average="macro"),
            "uar": reference.balanced_accuracy_score(gold, predicted),
        }
    )
