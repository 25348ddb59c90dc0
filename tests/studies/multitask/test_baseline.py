import numpy as np
from scipy import sparse

from activedac.models.multitask import Task
from activedac.studies.multitask.baseline import best_svm
from activedac.studies.multitask.splits import Parts


def test_a_rare_act_counts_as_much_and_an_unseen_one_is_never_predicted(rng):
    rows = np.arange(3000)
    classes = (rows % 20 == 0).astype(float)
    matrix = sparse.csr_matrix(rng.normal(1.5 * classes[:, None], 1), dtype=np.float32)
    parts = Parts(*np.split(rows, 3))
    trained = best_svm(matrix, Task("act", classes, ("usual", "rare", "unseen")), parts, False, rng)
    predicted, gold = trained.predict(matrix, parts.test), classes[parts.test]
    assert set(predicted) == {0, 1}
    assert min(np.mean(predicted[gold == act] == act) for act in (0, 1)) > 0.65
