import numpy as np
import pytest
from scipy import sparse

from activedac import DialogueFeatures
from activedac.active.history import History
from activedac.active.loop import Loop
from activedac.active.oracles import SimulatedOracle
from activedac.active.settings import LoopSettings
from activedac.active.strategies.varied import varied
from activedac.dialogue import Utterances
from activedac.models.pool import Pool

OTHERS = [
    f"Is the {thing} free?"
    for thing in ["tandem", "bike", "van", "boat", "hall", "room", "desk", "court"]
]


def test_rows_with_the_same_features_are_passed_over(make_query):
    matrix = sparse.csr_matrix(np.eye(11, dtype=np.float32)[[0] * 30 + list(range(1, 11))])
    assert (varied(make_query(matrix, {}, 10)) < 30).sum() == 1


@pytest.mark.parametrize("at_a_time", [1, 4, 20])
def test_every_text_is_asked_before_any_is_repeated(at_a_time, rng):
    texts = rng.permutation(["Uh-huh.", "uh huh", "Uh-huh!"] * 100 + OTHERS)
    pool = Utterances.of(texts, np.arange(len(texts)) // 7)
    settings = LoopSettings(seed_size=20, seed_strategy="varied")
    loop = Loop(Pool(DialogueFeatures().fit_transform(pool), {}, pool), settings)
    history = History(len(pool))
    while history.asked_count < 9:
        SimulatedOracle(np.full(len(pool), "any")).answer(loop.propose(history, at_a_time), history)
    assert set(texts[history.labelled()[0][:9]]) > set(OTHERS)
