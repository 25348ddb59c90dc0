from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import approx_fprime

from activedac import DialogueFeatures
from activedac.dialogue import Utterances
from activedac.models.block_weights import BlockWeigher, describe_shares
from activedac.models.labels import Labels
from activedac.models.learner import Learner
from activedac.models.marginal_likelihood import Group
from activedac.models.settings import ModelSettings


@pytest.fixture(scope="module")
def pool(demo_corpus):
    """The demo with 20 numeric columns of noise."""
    numbers = np.random.default_rng(1).normal(size=(len(demo_corpus), 20))
    features = DialogueFeatures()
    matrix = features.fit_transform(replace(demo_corpus.utterances, dense=numbers))
    return matrix, features.block_columns, numbers


@pytest.fixture
def order(demo_corpus, rng):
    return rng.permutation(len(demo_corpus))


def fit(learner, rows, acts, weights=None):
    classes, names = pd.factorize(acts[rows])
    return learner.fit(Labels(rows, classes, names, weights=weights), np.random.default_rng(0))


def accuracy(learner, rows, acts):
    return np.mean(np.array(learner.acts)[learner.predict(rows)] == acts[rows])


@pytest.mark.parametrize("solver", ["warm", "liblinear"])
def test_numeric_columns_that_decide_the_act_are_not_drowned(pool, order, solver):
    matrix, blocks, numbers = pool
    acts, settings = np.where(numbers[:, 0] > 0, "high", "low"), ModelSettings(solver=solver)
    weighted, plain = (fit(Learner(matrix, settings, b), order[:100], acts) for b in (blocks, None))
    assert weighted.block_shares["numeric"] > 0.7
    assert accuracy(weighted, order[100:], acts) > accuracy(plain, order[100:], acts) + 0.12


def test_conversational_acts_keep_the_cues_and_drop_the_content(pool, order, demo_corpus):
    matrix, blocks, _ = pool
    learner = fit(Learner(matrix, None, blocks), order[:700], demo_corpus.acts)
    shares = learner.block_shares
    assert sum(shares.values()) == pytest.approx(1)
    assert shares["cues"] > 0.5 and shares["numeric"] < 0.05 and shares["words"] == 0
    assert shares["embedding"] >= shares["cues"] / 4.01
    assert not learner.weights[blocks["words"]].any()


def intents(rng):
    """Texts whose act is the stem of their last word, and those acts."""
    stems = ["".join(rng.choice(list("bcdfgklmnprst"), 6)) for _ in range(20)]
    acts = rng.choice(stems, 800)
    openings = rng.choice(["can you do", "what is it,", "I need", "why?", "yes well"], 800)
    return [f"{o} {act}{rng.integers(999)}" for o, act in zip(openings, acts, strict=True)], acts


@pytest.mark.parametrize("about_content", [True, False])
def test_vectors_are_boosted_only_for_content(about_content, demo_corpus, rng, monkeypatch):
    texts, acts = intents(rng)
    said = Utterances.of(texts) if about_content else demo_corpus.utterances
    acts = acts if about_content else demo_corpus.acts
    centres = rng.normal(size=(20, 30))
    vectors = rng.normal(centres[pd.factorize(acts)[0]], 0.7)
    features, rows = DialogueFeatures(), rng.permutation(len(acts))[:200]
    matrix = features.fit_transform(replace(said, dense=vectors))

    def odds():
        shares = fit(Learner(matrix, None, features.block_columns), rows, acts).block_shares
        return shares["numeric"] / (1 - shares["numeric"])

    boosted = odds()
    monkeypatch.setattr("activedac.models.block_weights._VECTOR_BOOST", 1)
    assert boosted / odds() == pytest.approx(7 if about_content else 1, rel=0.25)


def test_acts_about_content_go_to_words_and_their_parts(rng):
    texts, acts = intents(rng)
    features, order = DialogueFeatures(), rng.permutation(800)
    matrix = features.fit_transform(texts)
    learner = fit(Learner(matrix, None, features.block_columns), order[:100], acts)
    assert learner.block_shares["characters"] > 0.6
    assert accuracy(learner, order[100:], acts) > 0.95


def test_rows_at_the_boundary_do_not_undo_what_easier_ones_showed(pool, order):
    matrix, blocks, numbers = pool
    acts, rest = np.where(numbers[:, 0] > 0, "high", "low"), order[80:]
    rows = np.append(order[:80], rest[np.argsort(abs(numbers[rest, 0]))][:240])
    assert fit(Learner(matrix, None, blocks), rows, acts).block_shares["numeric"] > 0.9


def test_a_file_sorted_by_act_is_sampled_throughout(pool):
    matrix, blocks, numbers = pool
    by_act = np.argsort(numbers[:250, 0] > 0.5, kind="stable")
    acts = np.where(numbers[by_act, 0] > 0.5, "high", "low")
    assert len(set(acts[:160])) == 1
    learner = fit(Learner(matrix[by_act], None, blocks), np.arange(250), acts)
    assert learner.block_shares["numeric"] > 0.7


def test_the_model_depends_on_the_labels_alone(pool, order, demo_corpus):
    matrix, blocks, _ = pool
    veteran, novice = (Learner(matrix, ModelSettings(solver="liblinear"), blocks) for _ in "ab")
    mistaken = demo_corpus.acts.copy()
    mistaken[order[:5]] = "other"
    for count, acts in [(30, demo_corpus.acts), (200, demo_corpus.acts), (100, mistaken)]:
        fit(veteran, order[:count], acts)
    for learner in (veteran, novice):
        fit(learner, order[:100], demo_corpus.acts)
    assert veteran.cost == novice.cost
    assert np.array_equal(veteran.weights, novice.weights)


def test_weights_change_only_when_the_labels_double(pool, order, demo_corpus):
    learner = Learner(pool[0], None, pool[1])
    seen = [fit(learner, order[:n], demo_corpus.acts).block_shares for n in (19, 40, 79, 80)]
    assert {} == seen[0] != seen[1] == seen[2] != seen[3]


def test_c_falls_as_labels_grow_unless_it_is_given(pool, order, demo_corpus):
    few, many, given = (
        fit(Learner(pool[0], ModelSettings(cost=cost), pool[1]), order[:n], demo_corpus.acts).cost
        for cost, n in [(None, 40), (None, 700), (3, 40)]
    )
    assert given == 3 > few > many


def test_copies_for_cross_validation_keep_the_weights(pool, order, demo_corpus):
    learner = fit(Learner(pool[0], None, pool[1]), order[:100], demo_corpus.acts)
    copy = fit(learner.untrained(), order[50:100], demo_corpus.acts)
    assert (copy.block_shares, copy.cost) == (learner.block_shares, learner.cost)


def test_the_papers_features_are_never_weighted(pool, order, demo_corpus):
    learner = fit(Learner(pool[0], ModelSettings("paper"), pool[1]), order[:100], demo_corpus.acts)
    assert (learner.scales == 1).all() and learner.cost == 0.03
    assert describe_shares(learner.block_shares) == ""


@pytest.mark.parametrize("solver", ["warm", "liblinear"])
def test_an_example_of_weight_zero_changes_nothing(pool, order, demo_corpus, solver):
    learners = [Learner(pool[0], ModelSettings(solver=solver), pool[1]) for _ in "ab"]
    rows, acts = order[:120], np.where(demo_corpus.acts == "statement", "yes", "no")
    fit(learners[0], rows, acts, weights=np.arange(120) % 2.0)
    fit(learners[1], rows[1::2], acts)
    first, second = (each.scores(order)[:, each.acts.index("yes")] for each in learners)
    assert np.allclose(first, second, atol=0.02)


def test_rows_that_are_all_alike_leave_the_matrix_as_it_is():
    blocks, acts = {"a": slice(0, 1), "b": slice(1, 2)}, np.array(["x", "y"] * 15)
    learner = fit(Learner(sparse.csr_matrix(np.ones((30, 2))), None, blocks), np.arange(30), acts)
    assert (learner.scales == 1).all()


def test_a_matrix_of_acts_gives_the_weights_that_their_numbers_give(pool, order, demo_corpus):
    classes = pd.factorize(demo_corpus.acts[order[:80]])[0]
    by_number, by_matrix = (
        BlockWeigher(*pool[:2]).weigh(order[:80], acts)
        for acts in (classes, classes[:, None] == np.arange(50))
    )
    assert by_number.scales and by_matrix.scales == pytest.approx(by_number.scales, rel=1e-3)


def test_the_gradient_is_that_of_the_likelihood(rng):
    matrix = sparse.random(30, 12, 0.4, "csr", random_state=0)
    group = Group.of(matrix, rng.integers(3, size=30), [slice(0, 4), slice(4, 12)])
    weights = np.array([0.3, 0.8, 0.5])
    numeric = approx_fprime(weights, lambda at: group.misfit(at)[0])
    assert np.allclose(group.misfit(weights)[1], numeric, atol=1e-3)


def test_the_line_on_blocks_names_those_that_count():
    line = describe_shares({"cues": 0.3, "words": 0, "roles": 0.7})
    assert line == "Feature blocks by weight: roles 70%, cues 30%."
