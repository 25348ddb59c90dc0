import numpy as np
import pandas as pd
import pytest

from activedac import DialogueActClassifier, LiveTagger, load_model
from activedac.dialogue import Utterances
from activedac.features.analysis import analyse
from activedac.models import model
from activedac.models.building import make_features
from activedac.models.fitting import fit
from activedac.models.labels import Labels
from activedac.models.neighbours import Neighbours
from activedac.models.network import Network, averaged
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings
from activedac.readers.python_input import read_given


def exchanges(seed, count=300):
    """A reply's act follows from the act before it, which features with `before=0` can't see."""
    rng, rows = np.random.default_rng(seed), []
    for number in range(count):
        asks = rng.random() < 0.5
        text, act, reply = ("Is it", "ask", "answer") if asks else ("It is", "tell", "agree")
        rows += [(number // 5, "a", f"{text} {rng.integers(30)}", act)]
        rows += [(number // 5, "b", "Yes", reply)]
    return pd.DataFrame(rows, columns=["dialogue", "speaker", "text", "act"])


SEEN, NEW = exchanges(0), exchanges(1, 100)


@pytest.fixture(scope="module")
def staged():
    return DialogueActClassifier("paper", before=0, sequence=True).fit(SEEN, SEEN["act"])


def test_the_second_stage_learns_what_follows_what(staged):
    plain = DialogueActClassifier("paper", before=0).fit(SEEN, SEEN["act"])
    assert plain.score(NEW, NEW["act"]) < 0.85
    assert staged.score(NEW, NEW["act"]) == 1
    assert staged.predict_with_confidence(NEW)[1].min() > 0.9
    assert staged.model_.heads[0].record.sequence_gain == pytest.approx(0.25, abs=0.07)


def test_a_file_chunks_and_the_live_tagger_agree_with_it(staged, tmp_path, monkeypatch):
    talk = NEW.assign(dialogue="one")
    expected = staged.predict_proba(talk)
    staged.save(tmp_path / "model")
    monkeypatch.setattr(model, "_CHUNK_ROWS", 7)
    assert np.allclose(load_model(tmp_path / "model").predict_proba(talk), expected, atol=1e-5)
    tagger = LiveTagger(tmp_path / "model")
    tags = [tagger.tag(row.text, row.speaker) for row in talk.itertuples()]
    assert [tag.act for tag in tags] == talk["act"].tolist()
    assert np.allclose([tag.confidence for tag in tags], expected.max(axis=1), atol=1e-5)


def test_two_networks_make_one_with_their_mean_correction(rng):
    pair = [Network(rng.normal(size=(6, 4)), rng.normal(size=(5, 3))) for _ in "ab"]
    inputs = rng.normal(size=(10, 5))
    expected = np.mean([network.correction(inputs) for network in pair], axis=0)
    assert np.allclose(averaged(*pair).correction(inputs), expected)


def test_unlabelled_neighbours_count_too():
    labels = SEEN["act"].where((SEEN["speaker"] == "b") | (SEEN["dialogue"] < 10))
    classifier = DialogueActClassifier("paper", before=0, sequence=True).fit(SEEN, labels)
    assert classifier.score(NEW, NEW["act"]) == 1
    assert classifier.model_.heads[0].record.held_out_accuracy > 0.98


@pytest.mark.parametrize("dialogue", [SEEN["dialogue"], SEEN.index], ids=["noise", "no neighbours"])
def test_it_is_left_out_where_it_does_not_help(rng, dialogue):
    talk = SEEN.assign(dialogue=dialogue, text=rng.choice(["Is it", "It is"], len(SEEN)))
    labels = (talk["text"] == "Is it") ^ (rng.random(len(talk)) < 0.2)
    classifier = DialogueActClassifier("paper", before=0, sequence=True).fit(talk, labels)
    assert classifier.model_.heads[0].second_stage is None


def test_neighbours_stay_in_their_dialogue_and_look_ahead_only_if_asked():
    talk = {"text": list("uvwxyz"), "dialogue": list("112111"), "speaker": list("abaaab")}
    analysis, rows = analyse(Utterances.of(**talk)), np.array([3, 2])
    behind, around = (Neighbours.of(analysis, rows, ahead) for ahead in (False, True))
    assert behind.rows.tolist() == [[3, 1, 0, 0, -1, 1], [2, -1, -1, -1, -1, -1]]
    assert around.rows[:, 6:].tolist() == [[4, 5, 4], [-1, -1, -1]]
    assert around.same_speaker[0].tolist() == [1, -1, 1, 1, 0, -1, 1, -1, 1]


@pytest.mark.parametrize("test", [np.arange(100), np.arange(1, 600, 14)], ids=["whole", "single"])
def test_a_study_gets_the_corrected_acts_of_its_test_rows(test):
    utterances, settings = (
        read_given(SEEN, {}).utterances,
        ModelSettings("paper", before=0, sequence=True),
    )
    order = np.r_[np.delete(np.arange(len(SEEN)), test), test]
    pool = Pool(make_features(settings).fit_transform(utterances)[order], {}, utterances, order)
    labels = Labels.of(SEEN["act"].to_numpy(object)[order[: -len(test)]])
    predicted = fit(pool, labels, settings).predict(np.arange(len(labels), len(pool)))
    assert np.take(labels.acts, predicted).tolist() == SEEN["act"][test].tolist()
