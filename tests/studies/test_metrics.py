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
            "micro_f1": reference.f1_score(gold, predicted, average="micro"),
            "macro_f1": reference.f1_score(gold, predicted, average="macro"),
            "uar": reference.balanced_accuracy_score(gold, predicted),
        }
    )


@pytest.mark.parametrize("seed", range(8))
def test_scores_of_several_acts_are_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    gold = rng.random((30, 5)) < [0.5, 0.3, 0.1, 0.02, 0]
    predicted = gold ^ (rng.random(gold.shape) < [0.2, 0.2, 0.1, 0.05, 0])
    counts = metrics.confusion(gold, predicted, 5)
    assert metrics.scores(counts) == pytest.approx(
        {
            "accuracy": reference.accuracy_score(gold, predicted),
            "micro_f1": reference.f1_score(gold, predicted, average="micro"),
            "macro_f1": reference.f1_score(gold, predicted, average="macro", zero_division=np.nan),
            "uar": reference.recall_score(gold, predicted, average="macro", zero_division=np.nan),
        }
    )
    assert np.array_equal(counts[:-1], reference.multilabel_confusion_matrix(gold, predicted))
    assert np.array_equal(metrics.from_cells(metrics.to_cells(counts), 5), counts)
    assert metrics.row_count(counts) == 30
