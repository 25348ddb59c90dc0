import numpy as np
import pandas as pd
import pytest

from activedac import DialogueActClassifier
from activedac.active.history import History
from activedac.active.loop import Loop
from activedac.active.oracles import SimulatedOracle
from activedac.active.settings import LoopSettings
from activedac.models.calibration import Calibration, calibration_error, selectivity_of
from activedac.models.pool import Pool


def test_copied_dialogues_with_random_acts_earn_no_confidence(talk):
    part = talk[:400].assign(act=np.random.default_rng(0).choice(list("abcd"), 400))
    copy = part.assign(dialogue=part["dialogue"] + " again", text=part["text"].str.lower())
    doubled = pd.concat([part, copy])
    classifier = DialogueActClassifier().fit(doubled, doubled["act"])
    assert classifier.predict_with_confidence(talk[500:])[1].mean() < 0.36


def test_calibration_recovers_true_probabilities():
    rng = np.random.default_rng(0)
    scores = rng.normal(-0.5, 0.6, (6000, 5))
    classes = (1.5 * scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    truth = np.exp(1.5 * scores) / np.exp(1.5 * scores).sum(axis=1, keepdims=True)
    assert np.abs(Calibration.learn(scores, classes).probabilities(scores) - truth).mean() < 0.01


def test_calibration_error_weighs_each_bin_by_its_rows():
    confidence, correct = np.array([0.9, 0.9, 0.9, 0.3]), np.array([True, True, False, True])
    assert calibration_error(confidence, correct) == pytest.approx((0.7 + 0.7) / 4)


def test_selectivity_is_how_much_harder_the_labels_are_than_the_pool(rng):
    pool = rng.random(400)
    assert selectivity_of(pool, pool) == selectivity_of(pool * 10, pool) == 0
    assert selectivity_of(pool / 100, pool) == 1
    assert selectivity_of(pool[:5] / 100, pool) == 0


def test_chosen_labels_are_corrected_and_random_ones_have_the_last_word(rng):
    scores = rng.normal(-0.5, 0.6, (4000, 5))
    classes = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)

    def confidence(*selection):
        return Calibration.learn(scores, classes, *selection).probabilities(scores).max(1).mean()

    assert confidence(1.0) > confidence(0.5) > confidence() + 0.02
    assert confidence(1.0, np.arange(4000) < 2000) == pytest.approx(confidence(), abs=0.02)


@pytest.mark.filterwarnings("ignore:The data names no speakers")
def test_unknown_words_get_a_low_confidence_and_keep_their_act(trained):
    texts = [
        "Zorp blick wug?",
        "qwrt zxcv plmk hjkl.",
        "🦄🦄",
        "Thank you very much.",
        "Thank you, Zorp.",
    ]
    acts, confidence = trained.predict_with_confidence(texts)
    assert (confidence[:3] < 0.2).all() and (confidence[3:] > 0.6).all()
    assert acts.tolist() == trained.classes_[trained.predict_proba(texts).argmax(axis=1)].tolist()
    assert acts.tolist() == trained.predict(texts).tolist()


@pytest.mark.parametrize("strategy", ["random", "margin"])
def test_confidence_holds_from_a_file_that_a_strategy_partly_labelled(talk, demo_matrix, strategy):
    loop = Loop(Pool(demo_matrix), LoopSettings(strategy, 25, seed_size=50, budget=300))
    history, oracle = History(len(talk)), SimulatedOracle(talk["act"].to_numpy())
    while batch := loop.propose(history):
        oracle.answer(batch, history)
    asked = talk.index.isin(history.labelled()[0])
    classifier = DialogueActClassifier().fit(talk, talk["act"].where(asked))
    acts, confidence = classifier.predict_with_confidence(talk)
    assert confidence[~asked].mean() == pytest.approx(
        (acts == talk["act"])[~asked].mean(), abs=0.05
    )
    assert ("harder than the unlabelled" in classifier.describe()) == (strategy == "margin")
    audited = DialogueActClassifier().fit(
        talk, talk["act"].where(asked), random_rows=range(len(talk))
    )
    assert not audited.model_.heads[0].record.hard_labels
