import shutil

import numpy as np
import pytest

from activedac import DialogueActClassifier, LiveTagger, UserError, load_model
from activedac.models.derived_guesses import from_starting_model
from activedac.models.settings import ModelSettings
from activedac.scheme import Dimension

KNOWN = 900


@pytest.fixture(scope="module")
def source(talk, tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "source.model"
    DialogueActClassifier().fit(talk[:KNOWN], talk["act"][:KNOWN]).save(path)
    return path


@pytest.fixture(scope="module")
def task(talk):
    """Other dialogues, with other names for the acts and only two labels of each."""
    rest = talk[KNOWN:].reset_index(drop=True)
    gold = "new " + rest["act"]
    return rest, gold, gold.where(gold.groupby(gold).cumcount() < 2)


def test_a_model_of_another_tag_set_saves_labels(source, task):
    rest, gold, few = task
    alone = DialogueActClassifier().fit(rest, few).score(rest, gold)
    helped = DialogueActClassifier(start_from=str(source)).fit(rest, few).score(rest, gold)
    assert helped > alone + 0.1


def test_the_saved_model_needs_no_other_file_and_tags_live(source, task, tmp_path):
    rest, _, few = task
    copy = shutil.copy(source, tmp_path / "copy.model")
    trained = DialogueActClassifier(start_from=str(copy)).fit(rest, few)
    trained.save(tmp_path / "new.model")
    copy.unlink()
    long_talk = rest[:130].assign(dialogue="one")
    acts, confidence = trained.predict_with_confidence(long_talk)
    tagger = LiveTagger(load_model(tmp_path / "new.model"))
    tags = [tagger.tag(row.text, row.speaker) for row in long_talk.itertuples()]
    assert [tag.act for tag in tags] == acts.tolist()
    assert [tag.confidence for tag in tags] == pytest.approx(confidence, abs=1e-4)


def test_look_ahead_cannot_come_in_through_the_source(talk, tmp_path):
    few, path = talk[:100], tmp_path / "ahead.model"
    DialogueActClassifier(after=1).fit(few, few["act"]).save(path)
    with pytest.raises(UserError, match="after=1"):
        DialogueActClassifier(start_from=str(path)).fit(few, few["act"])


def test_acts_of_the_same_names_are_guesses(source, demo_corpus):
    left_out, *acts = sorted({act.upper() for act in demo_corpus.acts}, reverse=True)
    settings, utterances = ModelSettings(start_from=str(source)), demo_corpus.utterances
    guesses = from_starting_model(settings, utterances, Dimension(), [*acts, "unheard of"])
    rows = KNOWN + np.flatnonzero(guesses.covered[KNOWN:])
    guessed = np.array([acts[best].lower() for best in guesses.table(rows, acts).argmax(axis=1)])
    assert np.mean(guessed == demo_corpus.acts[rows]) > 0.7
    assert guesses.covered[demo_corpus.acts == left_out.lower()].mean() < 0.5
    assert from_starting_model(settings, utterances, Dimension(), ["unheard of"]) is None
