import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from activedac import DialogueFeatures, UserError
from activedac.active.history import SEED, VALIDATION, Batch, History
from activedac.active.loop import Loop
from activedac.active.oracles import SimulatedOracle
from activedac.active.rewards import BanditReplay
from activedac.active.settings import LoopSettings
from activedac.active.strategies import CHOOSERS, STRATEGIES
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings

SMALL = {"seed_size": 30, "batch_size": 15, "budget": 150, "validation_size": 20}
LEARNERS = [
    {},
    {"model_settings": ModelSettings(solver="liblinear")},
    {"estimator": LogisticRegression()},
]


def simulate(matrix, acts, learner=None, restarting=False, **settings):
    history, loop = History(len(acts)), None
    while True:
        if loop is None or restarting:
            loop = Loop(Pool(matrix), LoopSettings(**SMALL | settings), **learner or {})
        if not (batch := loop.propose(history)):
            return history, loop.models(history)[0]
        SimulatedOracle(acts).answer(batch, history)


def names(learner, rows):
    return [learner.acts[best] for best in learner.predict(np.array(rows))]


@pytest.mark.parametrize(
    "settings",
    [{"strategy": name} for name in [*STRATEGIES, *CHOOSERS]]
    + [{"strategy": "bandit", "reward": "validation"}, {"seed_strategy": "varied"}],
    ids=str,
)
def test_scrambling_the_labels_never_asked_for_changes_no_batch(
    settings, demo_matrix, demo_corpus, rng
):
    history, _ = simulate(demo_matrix, demo_corpus.acts, **settings)
    scrambled = np.where(
        history.is_asked, demo_corpus.acts, rng.choice(["x", "y"], len(demo_corpus))
    )
    assert simulate(demo_matrix, scrambled, **settings)[0].batches == history.batches


@given(
    st.sampled_from(["margin", "random", "bandit", "diverse"]),
    st.sampled_from(["mistakes", "validation"]),
    *[st.integers(1, 90)] * 3,
)
def test_a_budget_is_spent_exactly_and_no_row_is_asked_twice(
    demo_matrix, demo_corpus, strategy, reward, seed_size, batch_size, budget
):
    sizes = {"seed_size": seed_size, "batch_size": batch_size, "budget": budget}
    history, _ = simulate(
        demo_matrix[:60], demo_corpus.acts[:60], strategy=strategy, reward=reward, **sizes
    )
    asked = [row for batch in history.batches for row in batch.rows]
    assert len(asked) == len(set(asked)) == min(budget, 60)


@pytest.mark.parametrize("reward", ["mistakes", "validation"])
def test_with_the_reference_solver_the_history_is_the_only_state(reward, demo_matrix, demo_corpus):
    settings = {"learner": LEARNERS[1], "strategy": "bandit", "reward": reward, "prior": 0}
    steady, _ = simulate(demo_matrix, demo_corpus.acts, **settings)
    assert (
        simulate(demo_matrix, demo_corpus.acts, restarting=True, **settings)[0].batches
        == steady.batches
    )


@pytest.mark.parametrize("learner", LEARNERS, ids=str)
class TestAwkwardLabels:
    def test_a_seed_with_one_class(self, learner, demo_matrix, demo_corpus):
        acts = np.where(demo_corpus.acts == "thanks", "thanks", "other").astype(object)
        history, model = simulate(demo_matrix, acts, learner, seed_size=1, batch_size=5)
        assert [batch.strategy for batch in history.batches[:2]] == [SEED, SEED]
        assert history.batches[-1].strategy == "margin"
        assert np.mean(names(model, np.flatnonzero(acts == "thanks")) == np.array("thanks")) > 0.6

    def test_acts_keep_their_names_as_they_come_and_go(self, learner):
        texts = ["see you later", "many thanks indeed", "any news today"] * 6
        loop = Loop(Pool(DialogueFeatures().fit_transform(texts)), LoopSettings(), **learner)
        history = History(len(texts))

        def after_answering(first_row, act):
            for row in range(first_row, 15, 3):
                history.answer(row, act)
            return names(loop.models(history)[0], [15, 16, 17])

        assert after_answering(0, "zzz") == ["zzz"] * 3
        assert after_answering(1, "mmm")[:2] == ["zzz", "mmm"]
        assert after_answering(2, "aaa") == ["zzz", "mmm", "aaa"]
        assert after_answering(0, None)[1:] == ["mmm", "aaa"]
        assert names(loop.models(history)[0], [15]) != ["zzz"]
        assert loop.models(history)[0].acts == ["zzz", "mmm", "aaa"]

    def test_one_text_with_three_acts_and_an_empty_utterance(self, learner):
        matrix = DialogueFeatures().fit_transform(["Yeah.", "Yeah.", "Yeah.", "", "Why?"])
        acts = np.array(["agree", "answer", "nod", "noise", "ask"], dtype=object)
        history, _ = simulate(matrix, acts, learner, seed_size=2, batch_size=1)
        assert [history.act_of(row) for row in range(5)] == acts.tolist()


def test_random_asks_the_same_rows_at_any_batch_size_but_not_in_any_fold(demo_matrix, demo_corpus):
    def rows(**settings):
        history, _ = simulate(demo_matrix, demo_corpus.acts, strategy="random", **settings)
        return history.labelled()[0][30:].tolist()

    assert rows(batch_size=15) == rows(batch_size=50)
    assert len(set(rows(fold=1)) & set(rows())) < 30


def test_validation_labels_are_paid_for_and_not_trained_on(demo_matrix, demo_corpus):
    history, model = simulate(demo_matrix, demo_corpus.acts, strategy="bandit", reward="validation")
    assert history.batches[1].strategy == VALIDATION
    assert (history.asked_count, model.counts.sum()) == (150, 130)


def test_rewards_follow_from_the_history_and_from_corrections():
    history, replay = History(8), BanditReplay(["a", "b"], 0, "mistakes")
    for arm, row, act in [("a", 0, "right"), ("b", 1, "wrong"), ("a", 2, "right")]:
        history.ask(Batch((row,), arm, ("right",)))
        history.answer(row, act)
    # Ranks: 0 for the first; +0.5 for beating it; -0.25 for one tie and one loss.
    assert replay.bandit(history, None).means == pytest.approx([-0.25 / 1.81, 0.5])
    history.answer(1, "right")
    assert replay.bandit(history, None).means == pytest.approx([0, 0])


def test_the_validation_reward_is_the_gain_over_the_best_so_far():
    history = History(8)
    for row, (arm, score) in enumerate([("a", 0.5), ("b", 0.7), ("c", 0.6)]):
        history.ask(Batch((row,), arm, ("x",), score))
    bandit = BanditReplay(["a", "b", "c"], 0, "validation").bandit(history, 0.65)
    assert bandit.means == pytest.approx([0.2, -0.1, -0.05])


@pytest.mark.parametrize(
    "strategy",
    [
        lambda query: query.candidates[: query.size - 1],
        lambda query: np.repeat(query.candidates[0], query.size),
        lambda query: query.history.labelled()[0][: query.size],
        lambda query: query.candidates[: query.size] + 10**6,
        lambda query: None,
    ],
)
def test_a_faulty_strategy_is_named(strategy, demo_matrix, demo_corpus):
    with pytest.raises(UserError, match="'<lambda>' must return 15 distinct rows"):
        simulate(demo_matrix, demo_corpus.acts, strategy=strategy)


def test_a_classifier_that_refuses_sparse_input_is_named(demo_matrix, demo_corpus):
    with pytest.raises(UserError, match="GaussianNB"):
        simulate(demo_matrix, demo_corpus.acts, {"estimator": GaussianNB()})
