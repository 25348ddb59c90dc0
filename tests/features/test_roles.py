from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from activedac import DialogueActClassifier, DialogueFeatures
from activedac.dialogue import Utterances, as_strings
from activedac.features import roles
from activedac.features.speakers import role_names
from activedac.models.description import describe_differences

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
    assert features.unknown_speakers(spoken) == []


def test_other_names_get_their_role_from_what_they_say():
    spoken, acts = calls()
    features = DialogueFeatures().fit(spoken)
    renamed = replace(spoken, speaker=as_strings(np.where(spoken.speaker == "agent", "S1", "S2")))
    assert sorted(features.unknown_speakers(renamed)) == ["S1", "S2"]
    assert accuracy(features, spoken, renamed, acts) > 0.88
    assert features.unknown_speakers(replace(spoken, speaker=spoken.speaker + " ")) == []


def test_a_model_warns_when_the_names_are_swapped():
    spoken, acts = calls()
    model = DialogueActClassifier().fit(spoken, acts).model_
    assert describe_differences(model, spoken) == []
    (warning,) = describe_differences(model, calls(lambda call: ("customer", "agent"))[0])
    assert "each other's names" in warning


def test_a_neighbours_role_has_a_column():
    features = DialogueFeatures(before=1, after=1).fit(calls()[0])
    call = Utterances.of(["okay"] * 3, [0] * 3, ["agent", "agent", "customer"])
    columns = features.transform(call)[:, features.block_columns["roles"]].sign().toarray()
    assert (columns[:, :3] * columns[0, 0]).tolist() == [[1, 0, 1], [1, 1, -1], [-1, 1, 0]]


@pytest.mark.parametrize(("own_share", "kept"), [(0, False), (0.5, True)])
def test_a_large_pool_has_roles_only_if_they_talk_differently(monkeypatch, own_share, kept):
    monkeypatch.setattr(roles, "_LARGE_POOL", 100)
    assert ("roles" in DialogueFeatures().fit(calls(own_share=own_share)[0]).blocks_) == kept
