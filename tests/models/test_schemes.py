"""Models of several dimensions, of codes for each speaker, and of several acts."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from activedac import (
    DialogueActClassifier,
    LiveTagger,
    UserError,
    evaluate,
    load_corpus,
    load_model,
)
from activedac.cli import main
from activedac.scheme import join_acts

SEEN, NEW = slice(None, 500), slice(500, 800)
MARKS = {"ask": r"\?", "me": r"\bI\b", "you": r"\byou\b"}


@pytest.fixture(scope="module")
def coded(talk):
    """The agent's and the caller's acts, and sets of acts for everyone."""
    is_agent = talk["speaker"] == talk.groupby("dialogue")["speaker"].transform("first")
    talk = talk.assign(
        speaker=np.where(is_agent, "agent", "caller"),
        text=np.where(is_agent, "Madam, ", "Um, ") + talk["text"],
    )
    found = pd.DataFrame({act: talk["text"].str.contains(mark) for act, mark in MARKS.items()})
    return talk.drop(columns="act").assign(
        agent_act=talk["act"].where(talk["speaker"] == "agent"),
        caller_act=talk["act"].where(talk["speaker"] == "caller"),
        marks=[set(found.columns[row]) for row in found.to_numpy()],
    )


@pytest.fixture(scope="module")
def whole(coded):
    return DialogueActClassifier().fit(
        coded[SEEN], coded[SEEN][["agent_act", "caller_act", "marks"]]
    )


def test_each_dimension_is_predicted_only_for_its_speakers(coded, whole):
    new = coded[NEW]
    acts, confidence = whole.predict_with_confidence(new)
    assert acts.index.equals(new.index) and list(acts) == ["agent_act", "caller_act", "marks"]
    for name, table in zip(["agent_act", "caller_act"], whole.predict_proba(new), strict=False):
        applies = new[name].notna()
        assert (acts[name] != "").equals(applies) and confidence[name].notna().equals(applies)
        assert np.allclose(table.sum(axis=1), applies)
        assert (acts[name] == new[name])[applies].mean() > 0.6
    right = (acts == new[list(acts)]).sum().sum()
    assert whole.score(new, new[list(acts)]) == pytest.approx(right / (2 * len(new)))


def test_a_dimension_is_as_it_would_be_alone(coded, whole):
    alone = DialogueActClassifier().fit(coded[SEEN], coded["agent_act"][SEEN])
    applies = coded["agent_act"][NEW].notna()
    assert (alone.predict(coded[NEW]) == whole.predict(coded[NEW])["agent_act"])[applies].all()


def test_roles_decide_for_a_diarisers_names_and_for_unknown_ones(coded, whole):
    new = coded[NEW]
    is_agent = new["speaker"] == "agent"
    is_first = is_agent ^ (pd.factorize(new["dialogue"])[0] % 2 == 0)
    for names in (("SPEAKER_00", "SPEAKER_01"), ("Ana", "Bo")):
        acts = whole.predict(new.assign(speaker=np.where(is_first, *names)))
        assert ((acts["agent_act"] != "") == is_agent).mean() > 0.9
        assert ((acts["agent_act"] != "") != (acts["caller_act"] != "")).all()
    swapped = whole.predict(new.assign(speaker=np.where(is_agent, "caller", "agent")))
    assert (swapped["caller_act"] != "").equals(is_agent)
    with pytest.warns(UserWarning, match="no speakers|every dimension"):
        assert (whole.predict(new.drop(columns="speaker")) != "").all(axis=None)


def test_guesses_count_whatever_the_speakers_are_called(coded):
    seen = coded[SEEN].assign(llm=coded["agent_act"]).drop(columns="marks")
    corpus = load_corpus(seen, act_column="agent_act", guess_column="llm")
    classifier, new = DialogueActClassifier("paper").fit(corpus), coded[NEW]
    names = np.where(new["speaker"] == "agent", "SPEAKER_01", "SPEAKER_00")
    new = new.assign(speaker=names, llm="thanks")
    expected = np.where(names == "SPEAKER_01", "thanks", "")
    assert np.mean(classifier.predict(new) == expected) > 0.9
    assert evaluate(classifier, new.assign(agent_act=expected)).scores["accuracy"] > 0.8


def test_files_copies_and_the_live_tagger_agree(coded, whole, tmp_path):
    whole.save(tmp_path / "model")
    new = coded[coded["dialogue"] == coded["dialogue"].iloc[-1]]
    acts, confidence = whole.predict_with_confidence(new)
    for other in (load_model(tmp_path / "model"), pickle.loads(pickle.dumps(whole))):
        assert other.predict(new).equals(acts)
    tagger = LiveTagger(whole)
    for row in new.itertuples():
        tag = tagger.tag(row.text, row.speaker)
        assert tag == tag.dimensions[f"{row.speaker}_act"]
        assert tag.act == acts.loc[row.Index, f"{row.speaker}_act"]
        assert tag.dimensions["marks"].act == join_acts(acts.loc[row.Index, "marks"])
        chances = [one.confidence for one in tag.dimensions.values()]
        assert np.allclose(chances, confidence.loc[row.Index], atol=1e-4, equal_nan=True)


def test_sets_matrices_and_cells_give_the_same_acts_in_their_own_form(coded):
    seen, new, binarizer = coded[SEEN], coded[NEW], MultiLabelBinarizer().fit([MARKS])
    sets = DialogueActClassifier("paper").fit(seen, seen["marks"].tolist()).predict(new)
    assert isinstance(sets, list) and set() in sets and max(map(len, sets)) > 1
    by_matrix = DialogueActClassifier("paper").fit(seen, binarizer.transform(seen["marks"]))
    matrix, gold = by_matrix.predict(new), binarizer.transform(new["marks"])
    assert np.array_equal(matrix, binarizer.transform(sets))
    assert np.array_equal(matrix, by_matrix.decision_function(new) > 0)
    assert f1_score(gold, matrix, average="micro") > 0.85
    assert np.abs(by_matrix.predict_proba(new).mean(axis=0) - gold.mean(axis=0)).max() < 0.05
    assert by_matrix.score(new, gold) == (gold == matrix).all(axis=1).mean()
    assert (by_matrix.predict(new, min_confidence=1) == -1).all()
    cells = [";".join(acts) or "none" for acts in seen["marks"]]
    by_cells = DialogueActClassifier("paper", multi_label=True).fit(seen, cells)
    assert by_cells.predict(new).tolist() == list(map(join_acts, sets))


def test_the_cues_of_each_act_add_up_to_its_lead(coded, whole):
    new = coded[NEW][:40]
    values, acts = whole.decision_function(new)[2], whole.predict(new)["marks"]
    for found, row, given in zip(whole.explain(new, dimension="marks"), values, acts, strict=True):
        assert join_acts(one.act for one in found) == join_acts(given)
        leads = [sum(one.contributions.values()) for one in found]
        assert leads == pytest.approx(row[row > 0] if given else [-row.max()], abs=1e-4)
    assert [one is None for one in whole.explain(new)] == new["agent_act"].isna().tolist()


def test_a_dimension_without_labels_is_left_out_and_a_separator_is_refused():
    with pytest.warns(UserWarning, match="'topic' has no labelled"):
        y = pd.DataFrame({"act": ["a", "b"], "topic": None})
        assert DialogueActClassifier().fit(["yes", "no"], y).predict(["no"]).tolist() == ["b"]
    with pytest.raises(UserError, match="separates acts"):
        DialogueActClassifier().fit(["yes", "no"], [{"a+b"}, {"c"}])


def test_evaluation_scores_each_dimension(coded, whole, tmp_path):
    new = coded[NEW]
    evaluation = evaluate(whole, new, out=tmp_path)
    scores, acts = json.loads((tmp_path / "scores.json").read_text()), whole.predict(new)
    agent, marks = scores["dimensions"]["agent_act"], scores["dimensions"]["marks"]
    assert agent["utterances"] == new["agent_act"].count()
    assert agent["accuracy"] == (acts["agent_act"] == new["agent_act"]).sum() / agent["utterances"]
    tables = map(MultiLabelBinarizer().fit([MARKS]).transform, (new["marks"], acts["marks"]))
    assert marks["micro_f1"] == pytest.approx(f1_score(*tables, average="micro"))
    assert marks["intervals"]["micro_f1"][0] < marks["micro_f1"]
    assert len(evaluation.dimensions["marks"].mistakes) == (acts["marks"] != new["marks"]).sum()
    assert set(pd.read_csv(tmp_path / "acts.csv")["dimension"]) == set(acts)
    assert "marks: Acts" in (tmp_path / "report.html").read_text("utf-8")


def test_the_commands_write_columns_for_each_dimension(coded, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    coded[SEEN].drop(columns="marks").to_csv("seen.csv", index=False, na_rep="n/a")
    coded[NEW][:40][["dialogue", "speaker", "text"]].to_csv("new.csv", index=False)
    for line in (
        "train seen.csv --act-column agent_act --act-column caller_act --out model",
        "predict model new.csv --out out.csv --explain --min-confidence 0.7",
        "evaluate model seen.csv",
    ):
        with pytest.raises(SystemExit, match="0"):
            main(line.split())
    assert "caller_act: Accuracy: " in capsys.readouterr().out
    out = pd.read_csv("out.csv")
    expected = load_model("model").predict(load_corpus("new.csv"), min_confidence=0.7)
    for name in expected:
        assert out[f"predicted_{name}"].fillna("").tolist() == expected[name].tolist()
        assert out[f"confidence_{name}"].notna().equals(out["speaker"] + "_act" == name)
        is_sure = out[f"confidence_{name}"] >= 0.7
        assert out[f"predicted_{name}"].notna().equals(is_sure)
        assert out[f"because_{name}"].notna().equals(is_sure)
