from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, recall_score

from activedac import DialogueActClassifier, UserError, load_corpus
from activedac.studies.evaluating import evaluate_model


@pytest.fixture(scope="module")
def talk(demo_corpus):
    return demo_corpus.table[["dialogue", "speaker", "text", "act"]].reset_index(drop=True)


@pytest.fixture(scope="module")
def halves(talk):
    is_seen = pd.factorize(talk["dialogue"])[0] < 25
    return talk[is_seen], talk[~is_seen]


@pytest.fixture(scope="module")
def classifier(halves):
    return DialogueActClassifier().fit(halves[0], halves[0]["act"])


def evaluated(classifier, frame):
    return evaluate_model(classifier.model_, load_corpus(frame))


def test_scores_are_those_of_scikit_learn_on_the_labelled_rows(classifier, halves):
    new = halves[1].assign(act=halves[1]["act"].where(halves[1].index % 4 > 0))
    new.loc[new.index[:8], "act"] = "joke"
    known = new["act"].notna().to_numpy()
    predicted, confidence = (part[known] for part in classifier.predict_with_confidence(new))
    gold = new["act"].to_numpy()[known]
    evaluation = evaluated(classifier, new)
    scores = evaluation.scores
    assert scores["accuracy"] == pytest.approx(np.mean(predicted == gold))
    assert scores["macro_f1"] == pytest.approx(f1_score(gold, predicted, average="macro"))
    assert scores["uar"] == pytest.approx(recall_score(gold, predicted, average="macro"))
    assert evaluation.per_act.set_index("act").loc["joke"].fillna(-1).tolist() == [-1, 0, 0, 8]
    sure = confidence >= 0.8
    assert evaluation.coverage.set_index("confidence").loc[0.8].tolist() == pytest.approx(
        [sure.mean(), np.mean(predicted[sure] == gold[sure])]
    )
    wrong = sorted(confidence[predicted != gold], reverse=True)
    assert evaluation.mistakes["confidence"].tolist() == wrong


def test_intervals_are_by_dialogue(classifier, halves):
    scored = evaluated(classifier, halves[1])
    dialogues = pd.factorize(scored.utterances.dialogue)[0]

    def width(is_wrong):
        low, high = replace(scored, predicted=(scored.gold + is_wrong) % 12).intervals["accuracy"]
        assert low < 1 - is_wrong.mean() < high
        return high - low

    assert width(dialogues % 2) == pytest.approx(2 * 1.96 * 0.5 / np.sqrt(50), rel=0.15)
    assert width(scored.rows % 2) < 0.05
    assert evaluated(classifier, halves[1][:40]).intervals == {}


def test_overlap_is_found_whatever_the_ids_case_and_order(classifier, halves):
    seen, new = halves
    assert not evaluated(classifier, new).overlap.any()
    copy = seen[seen["dialogue"] == seen["dialogue"].iloc[0]]
    copy = copy.assign(dialogue="again", text=copy["text"].str.upper())
    overlap = evaluated(classifier, pd.concat([new, copy])).overlap
    assert overlap.tolist() == [False] * len(new) + [True] * len(copy)


def test_overlap_is_found_within_one_long_conversation_and_only_for_labels(talk):
    long = talk[:300].assign(dialogue="one")
    classifier = DialogueActClassifier().fit(
        long[:200], long["act"][:200].where(lambda s: s.index >= 100)
    )
    overlap = evaluated(classifier, long[50:]).overlap
    assert overlap[50:135].all() and not overlap[:50].any() and not overlap[150:].any()


@pytest.mark.parametrize("columns", [["dialogue", "speaker", "text", "act"], ["text", "act"]])
def test_overlap_is_found_in_a_shuffled_sample_of_rows(classifier, halves, columns):
    seen, new = (half.sample(frac=0.3, random_state=0)[columns] for half in halves)
    assert not evaluated(classifier, new).overlap.any()
    both = evaluated(classifier, pd.concat([seen, new]))
    texts = pd.Series(both.utterances.text[both.rows]).str.casefold()
    assert both.overlap.tolist() == texts.isin(halves[0]["text"].str.casefold()).tolist()


def test_a_systems_stock_phrases_are_no_overlap():
    def calls(numbers):
        texts = [[f"Please say the {n} now", f"To {call}"] for call in numbers for n in "abc"]
        table = {"text": np.ravel(texts), "act": ["ask", "tell"] * len(texts)}
        return pd.DataFrame(table | {"dialogue": np.repeat(numbers, 6)})

    classifier = DialogueActClassifier().fit(calls([1, 2]), calls([1, 2])["act"])
    assert not evaluated(classifier, calls([3])).overlap.any()


def test_a_chance_repeat_among_lone_utterances_is_no_overlap():
    classifier = DialogueActClassifier().fit(["yes", "why?"], [1, 2])
    new = pd.DataFrame({"text": ["yes", *(f"why {n}?" for n in range(99))], "act": [1] + [2] * 99})
    assert not evaluated(classifier, new).overlap.any()
    assert evaluated(classifier, new[:5]).overlap.sum() == 1
    assert evaluated(classifier, new).scores["accuracy"] == 1


def test_acts_match_whatever_their_case(classifier, halves):
    shouted = halves[1].assign(act=halves[1]["act"].str.upper())
    assert evaluated(classifier, shouted).scores == evaluated(classifier, halves[1]).scores


@pytest.mark.parametrize(("act", "cause"), [("", "no acts"), ("sd", "none of them")])
def test_data_without_the_models_acts_is_refused(classifier, halves, act, cause):
    with pytest.raises(UserError, match=cause):
        evaluated(classifier, halves[1].assign(act=act))


def test_min_confidence_scores_only_the_surer_rows(classifier, halves):
    new = halves[1]
    everything, corpus = evaluated(classifier, new), load_corpus(new)
    least = everything.threshold_for(0.9)
    sure = evaluate_model(classifier.model_, corpus, least)
    predicted = classifier.predict(new, min_confidence=least)
    assert sure.kept == np.mean(predicted != "") < 1
    assert sure.scores["accuracy"] == np.mean((predicted == new["act"])[predicted != ""]) > 0.9
    assert sure.thresholds.equals(everything.thresholds)
    for least, cause in [(1, "No prediction"), (80, "from 0 to 1")]:
        with pytest.raises(UserError, match=cause):
            evaluate_model(classifier.model_, corpus, least)
