import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from activedac import DialogueActClassifier, DialogueFeatures
from activedac.dialogue import Utterances
from activedac.features.analysis import analyse
from activedac.models.explanation import (
    INTERCEPT,
    Explanation,
    explain,
    explain_guess,
    reasons,
    strongest_cues,
)
from activedac.models.labels import Labels
from activedac.models.learner import Learner


def phrases(features, spoken, row):
    """Every phrase for a row, by block."""
    matrix, analysis = features.transform(spoken, [row]), analyse(spoken)
    return {
        name: set(features.blocks_[name].describe(spoken, analysis, row, matrix[:, at].indices))
        for name, at in features.block_columns.items()
    }


def test_cues_are_said_in_words():
    texts = ["Hello.", "Do you know the way?", "{F Uh, } I don't, sorry!", "Fine."]
    spoken = Utterances.of(texts, [0] * 4, ["a", "b", "a", "b"])
    found = phrases(DialogueFeatures(after=1).fit(spoken), spoken, 2)
    assert found["cues"] >= {
        "says 'i don'",
        "says 'i … sorry'",
        "starts with 'i don't'",
        "ends with 'sorry !'",
        "ends with '!'",
        "uses 4 to 5 words",
        "is utterance 3 of its dialogue",
        "the other side asked a question",
        "the other side started with 'do you'",
        "the other side said 'way'",
        "the speaker last said 'hello'",
        "the speaker last used 1 word",
        "opens a turn and the previous utterance ends with 'way'",
        "the next utterance says 'fine'",
    }
    assert "says 'sorry'" in found["words"] & found["characters"]


@given(st.lists(st.text("ab '?.<>{F}-你ß\n", max_size=14), min_size=1, max_size=4), st.booleans())
def test_any_text_has_a_phrase_for_each_cue(texts, paper):
    spoken = Utterances.of(texts, [0] * len(texts), "abab"[: len(texts)])
    features = DialogueFeatures("paper" if paper else "default", after=1).fit(spoken)
    found = phrases(features, spoken, len(texts) // 2)
    assert all(phrase[0].isalpha() for block in found.values() for phrase in block)


@pytest.mark.parametrize("settings", [{"after": 1}, {"features": "paper"}])
def test_contributions_add_up_to_the_lead(talk, demo_corpus, settings):
    classifier = DialogueActClassifier(**settings).fit(talk[:150], talk["act"][:150])
    rows = [900, 3, 1200, 3]
    scores = classifier.decision_function(talk)[rows]
    found = classifier.explain(demo_corpus.utterances, rows)
    for explanation, row in zip(found, scores, strict=True):
        second, best = np.argsort(row)[-2:]
        amounts = list(explanation.contributions.values())
        assert [explanation.act, explanation.runner_up] == list(classifier.classes_[[best, second]])
        assert sum(amounts) == pytest.approx(row[best] - row[second], abs=1e-4)
        assert explanation.lead == pytest.approx(sum(amounts), abs=1e-4)
        assert amounts == sorted(amounts, reverse=True)


def test_reasons_name_what_a_reader_would(trained):
    spoken = Utterances.of(["Where is it?", "In the van.", "Sorry."], [0] * 3, "aba")
    question, answer, apology = reasons(trained.model_, *trained.model_.heads, spoken)
    assert "wh-word" in question and "a question" in answer
    assert apology.count("sorry") == 1


def test_a_part_of_a_word_is_credited_to_each_rows_own_word():
    texts = [f"{stem}{n}x" for n in range(30) for stem in ("transfer", "payment")]
    model = DialogueActClassifier().fit(texts, ["move", "pay"] * 30).model_
    found = reasons(model, *model.heads, Utterances.of(["transferred", "transfers"]), count=1)
    assert found.tolist() == ["says 'transferred'", "says 'transfers'"]


def test_only_cues_that_favour_the_act_are_given():
    assert Explanation("a", "b", 1, {INTERCEPT: 2, "x": 1, "y": -2}).cues() == ["x"]
    assert Explanation("a", "b", 1, {INTERCEPT: 2, "y": -1}).because() == INTERCEPT


def test_no_cue_repeats_a_part_of_an_earlier_one():
    cues = ["uses 1 word", "opens a turn and uses 1 word", "says 'to and fro'", "says 'to and up'"]
    assert Explanation("a", "b", 4, dict.fromkeys(cues, 1)).cues() == [cues[0], *cues[2:]]


def test_a_cue_that_every_utterance_has_is_no_acts_strongest():
    texts = [f"w{n % 7} x{n % 11}" if n % 9 else f"thanks x{n % 11}" for n in range(200)]
    model = DialogueActClassifier().fit(texts, ["thanks" in text for text in texts]).model_
    spoken = Utterances.of(texts)
    assert explain(model, *model.heads, spoken, [1])[0][0].contributions["uses 2 words"] > 0
    assert "uses 2 words" not in strongest_cues(model, *model.heads, spoken, 100)[False]


def test_each_acts_strongest_cues(trained, demo_corpus):
    cues = strongest_cues(
        trained.model_, *trained.model_.heads, demo_corpus.utterances.take(slice(400)), 3
    )
    assert "uses a wh-word" in cues["wh_question"]
    assert any("'sorry'" in cue for cue in cues["apology"])


def test_a_learners_guess_is_explained_like_a_models(demo_corpus, rng):
    features, spoken = DialogueFeatures(after=1), demo_corpus.utterances
    learner = Learner(features.fit_transform(spoken), None, features.block_columns)
    assert explain_guess(learner, features, spoken, 700) is None
    learner.fit(Labels.of(demo_corpus.acts[:200]), rng)
    found = explain_guess(learner, features, spoken, 700)
    assert found.act == learner.acts[learner.predict(np.array([700]))[0]]
    assert sum(found.contributions.values()) == pytest.approx(found.lead, abs=1e-4)
