import numpy as np
import pytest

from activedac import (
    DialogueActClassifier,
    LiveTagger,
    UserError,
    evaluate,
    load_corpus,
    load_model,
)
from activedac.cli import main

SEEN, NEW = slice(None, 600), slice(600, 900)


@pytest.fixture(scope="module")
def guessed(talk):
    rng = np.random.default_rng(0)
    wrong = rng.permutation(talk["act"].to_numpy())
    return talk.assign(llm=np.where(rng.random(len(talk)) < 0.95, talk["act"], wrong), junk=wrong)


@pytest.fixture(scope="module")
def taught(guessed):
    return DialogueActClassifier(guess_column="llm").fit(guessed[SEEN].drop(columns="act"))


def test_guesses_alone_teach_nearly_as_well_as_labels(talk, taught):
    labelled = DialogueActClassifier().fit(talk[SEEN], talk["act"][SEEN])
    accuracy = taught.score(talk[NEW], talk["act"][NEW])
    assert accuracy > labelled.score(talk[NEW], talk["act"][NEW]) - 0.04


def test_new_guesses_are_used_where_there_are_any(talk, guessed, taught, tmp_path):
    taught.save(tmp_path / "model")
    new = guessed[NEW].assign(llm=guessed["junk"].str.upper().where(guessed.index % 2 == 0))
    has_guess, acts = new["llm"].notna(), load_model(tmp_path / "model").predict(new)
    assert acts[has_guess].tolist() == new["junk"][has_guess].tolist()
    assert acts[~has_guess].tolist() == taught.predict(talk[NEW])[~has_guess].tolist()
    assert acts.tolist() == taught.predict(load_corpus(new)).tolist()
    assert evaluate(taught, new).scores["accuracy"] == np.mean(acts == new["act"])
    found = taught.explain(new, [0])[0]
    assert found.cues()[0] == "the guess of 'llm'"
    assert sum(found.contributions.values()) == pytest.approx(found.lead, abs=1e-4)
    assert LiveTagger(taught).tag("Why?", "agent", guesses={"llm": "thanks"}).act == "thanks"
    with pytest.raises(UserError, match="from 'llm' only"):
        LiveTagger(taught).tag("Why?", guesses={"other": "thanks"})


def test_labels_show_which_source_to_trust(guessed):
    seen = guessed[SEEN].assign(act=guessed["act"].where(guessed.index % 5 == 0))
    classifier = DialogueActClassifier().fit(load_corpus(seen, guess_column=["llm", "junk"]))
    sources = classifier.model_.heads[0].record.sources
    assert sources["llm"]["follows"] > 0.9 and sources["junk"]["follows"] < 0.3
    agreed = (seen["act"] == seen["llm"]).sum()
    assert f"'llm': 600 rows. People agreed with {agreed} of 120" in classifier.describe()
    assert classifier.score(guessed[NEW], guessed["act"][NEW]) > 0.9


def test_a_model_keeps_its_rules_and_applies_them(talk, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (rules := tmp_path / "rules.csv").write_text("act,pattern\nask,\\?$\nthank,thank|xyzzy\n")
    talk[:200].drop(columns="act").to_csv("talk.csv", index=False)
    with pytest.raises(SystemExit, match="0"):
        main(["train", "talk.csv", "--rules", "rules.csv", "--out", "model"])
    said = capsys.readouterr().out
    assert "rule for ask on line 2 matches" in said and "Guesses of 'rules'" in said
    in_python = DialogueActClassifier(rules=rules).fit(talk[:200].drop(columns="act"))
    rules.unlink()
    for model in ("model", in_python):
        tagger = LiveTagger(model)
        assert [tagger.tag(text).act for text in ("What is xyzzy", "Cheers?")] == ["thank", "ask"]


def test_a_starting_models_acts_are_a_source(talk, trained, tmp_path):
    trained.save(tmp_path / "first")
    few = talk["act"].where(~talk["act"].duplicated())
    classifier = DialogueActClassifier(start_from=tmp_path / "first").fit(talk[SEEN], few[SEEN])
    assert classifier.model_.sources == ["starting model"]
    assert np.mean(classifier.predict(talk[NEW]) == trained.predict(talk[NEW])) > 0.95
