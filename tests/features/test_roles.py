import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from activedac import DialogueActClassifier, DialogueFeatures, LiveTagger, load_model
from activedac.dialogue import Utterances, as_strings
from activedac.features import roles
from activedac.features.analysis import analyse
from activedac.features.speakers import SpeakerRoles, role_names
from activedac.models import model

OWN_LINES = [["how can I help", "let me check that"], ["my phone broke", "I want a refund"]]
SHARED_LINES = ["okay", "right then"]


def calls(names=lambda call: ("agent", "customer"), count=40, own_share=0.5):
    """Calls in which a shared line's act depends on both the line and the role."""
    rng, rows = np.random.default_rng(0), []
    for call in range(count):
        for side, line in rng.integers(2, size=(16, 2)):
            own = rng.random() < own_share
            text = OWN_LINES[side][line] if own else SHARED_LINES[line]
            rows.append((text, call, names(call)[side], "own" if own else f"act{side ^ line}"))
    text, dialogue, speaker, acts = zip(*rows, strict=True)
    return Utterances.of(text, dialogue, speaker), np.array(acts)


def accuracy(features, trained_on, tested_on, acts):
    svm = LinearSVC().fit(features.transform(trained_on)[:400], acts[:400])
    return svm.score(features.transform(tested_on)[400:], acts[400:])


@pytest.mark.parametrize(
    ("names", "count", "found"),
    [
        (
            lambda call: ("Agent ", "customer") if call % 2 else ("agent", "customer"),
            40,
            {"agent", "customer"},
        ),
        (lambda call: (f"person {call % 10}", "customer"), 40, {"", "customer"}),
        (lambda call: ("bot" if call % 3 else "agent", "user"), 40, {"agent", "bot", "user"}),
        (lambda call: (f"person {call % 6}", f"person {(call + 1) % 6}"), 40, {""}),
        (lambda call: (f"a{call}", f"b{call}"), 40, {""}),
        (lambda call: ("Ann", "Bo"), 2, {""}),
        (lambda call: ("", ""), 40, {""}),
    ],
)
def test_a_role_is_a_name_that_recurs(names, count, found):
    spoken, _ = calls(names, count)
    assert set(role_names(spoken)) == found
    assert ("roles" in DialogueFeatures().fit(spoken).blocks_) == (len(found) > 1)


def test_roles_are_found_without_dialogue_ids():
    spoken, _ = calls()
    joined = Utterances.of(spoken.text, [""] * len(spoken), spoken.speaker)
    assert set(role_names(joined)) == {"agent", "customer"}


@pytest.mark.parametrize("agent", [lambda call: "agent", lambda call: f"person {call}"])
def test_the_same_words_can_mean_another_act_for_each_role(agent):
    spoken, acts = calls(lambda call: (agent(call), "customer"), own_share=0)
    features = DialogueFeatures().fit(spoken)
    assert accuracy(features, spoken, spoken, acts) > 0.9


def swapped_in(which, names=("agent", "customer")):
    return lambda call: names[::-1] if which(call) else names


def numbered_afresh(call):
    return ("SPEAKER_00", "SPEAKER_01")[:: 1 if call % 2 else -1]


@pytest.mark.parametrize(
    ("trained_on", "tested_on"),
    [
        (swapped_in(lambda call: False), swapped_in(lambda call: True)),
        (swapped_in(lambda call: False), swapped_in(lambda call: call % 2)),
        (swapped_in(lambda call: False), numbered_afresh),
        (swapped_in(lambda call: call % 20 == 0), swapped_in(lambda call: call % 3)),
        (numbered_afresh, numbered_afresh),
        (numbered_afresh, lambda call: (f"a{call}", f"b{call}")),
        (lambda call: (f"S{call % 3}", f"S{(call + 1) % 3}"), numbered_afresh),
        (lambda call: (f"person {call}", "customer"), numbered_afresh),
    ],
)
def test_words_decide_who_is_who(trained_on, tested_on):
    spoken, acts = calls(trained_on)
    assert accuracy(DialogueFeatures().fit(spoken), spoken, calls(tested_on)[0], acts) > 0.95


def test_names_decide_where_the_roles_talk_alike():
    spoken, _ = calls(own_share=0)
    assert (role_names(spoken) == spoken.speaker).all()


def test_three_roles_with_their_own_names_stay_three():
    spoken, _ = calls(lambda call: ("bot" if call % 3 else "agent", "user"))
    assert (role_names(spoken) == spoken.speaker).all()


def test_a_third_speaker_takes_the_likelier_role():
    real = calls()[0]
    names = np.where(real.speaker == "agent", "S1", np.where(np.arange(640) % 16 < 8, "S0", "S2"))
    diarised = replace(real, speaker=as_strings(names))
    roles = SpeakerRoles.learn(real)
    assigned = roles.assign(diarised, analyse(diarised))
    assert np.mean(assigned == roles.named_roles(real.speaker)) > 0.9


def test_stored_roles_hold_whatever_is_added():
    first, more = calls()[0], calls(swapped_in(lambda call: call >= 40), count=120)[0]
    stored = json.loads(json.dumps(SpeakerRoles.learn(first).to_json()))
    roles, real = SpeakerRoles.from_json(stored), calls(count=120)[0].speaker
    assert (role_names(more, roles) == real).all()
    assert (role_names(more) != real).all()
    assert DialogueFeatures(roles=roles).fit(more).blocks_["roles"].roles.to_json() == stored


@pytest.fixture(scope="module")
def classifier():
    return DialogueActClassifier().fit(*calls())


def test_a_saved_model_puts_swapped_names_right(classifier, tmp_path, monkeypatch):
    monkeypatch.setattr(model, "_CHUNK_ROWS", 17)  # a piece must not end inside a call
    monkeypatch.setattr(model.Model, "history_needed", 0)
    classifier.save(tmp_path / "model")
    swapped = load_model(tmp_path / "model").predict_proba(calls(swapped_in(bool))[0])
    assert np.allclose(swapped, classifier.predict_proba(calls()[0]), atol=1e-5)


def test_a_live_tagger_learns_who_is_who(classifier):
    spoken, acts = calls(swapped_in(lambda call: True), count=3)
    tagger = LiveTagger(classifier)
    tags = [tagger.tag(*said).act for said in zip(spoken.text, spoken.speaker, strict=True)]
    assert np.mean(tags[16:] == acts[16:]) > 0.9


def test_a_model_says_when_nobody_is_named(classifier):
    with pytest.warns(UserWarning, match="names no speakers"):
        classifier.predict(calls(lambda call: ("", ""))[0])


def test_a_neighbours_role_has_a_column():
    features = DialogueFeatures(before=1, after=1).fit(calls()[0])
    call = Utterances.of(["okay"] * 3, [0] * 3, ["agent", "agent", "customer"])
    columns = features.transform(call)[:, features.block_columns["roles"]].sign().toarray()
    assert (columns[:, :3] * columns[0, 0]).tolist() == [[1, 0, 1], [1, 1, -1], [-1, 1, 0]]


@pytest.mark.parametrize(("own_share", "kept"), [(0, False), (0.5, True)])
def test_a_large_pool_has_roles_only_if_they_talk_differently(monkeypatch, own_share, kept):
    monkeypatch.setattr(roles, "_LARGE_POOL", 100)
    assert ("roles" in DialogueFeatures().fit(calls(own_share=own_share)[0]).blocks_) == kept
