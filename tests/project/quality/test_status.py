import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from activedac.project.quality.status import Status


@pytest.fixture(scope="module")
def status_of(snapshot_of, demo_corpus):
    def status_of(rows, drawn=()):
        return Status(snapshot_of([(row, "ann", demo_corpus.acts[row]) for row in rows], drawn))

    return status_of


@pytest.fixture(scope="module")
def true_shares(demo_corpus):
    return pd.Series(demo_corpus.acts).value_counts(normalize=True)


def test_shares_are_close_and_their_intervals_hold(status_of, demo_corpus, true_shares, rng):
    held = []
    for _ in range(3):
        rows = rng.permutation(len(demo_corpus))[:300]
        shares = status_of(rows, drawn=rows).shares.loc[true_shares.index]
        assert shares["share"].sum() == pytest.approx(1)
        assert (shares["share"] - true_shares).abs().sum() / 2 < 0.08
        assert (shares["high"] - shares["low"]).max() < 0.15
        held.extend(true_shares.between(shares["low"], shares["high"]))
    assert np.mean(held) >= 0.9


def test_intervals_are_wide_when_labels_are_few(status_of, true_shares):
    shares = status_of(range(12)).shares.loc[true_shares.index]
    assert true_shares.between(shares["low"], shares["high"]).mean() >= 0.8


def test_a_fully_labelled_project_is_counted_exactly(status_of, demo_corpus, true_shares):
    status = status_of(range(len(demo_corpus)))
    for column in ("share", "low", "high"):
        assert status.shares[column].to_dict() == pytest.approx(true_shares.to_dict())
    acts = pd.Series(demo_corpus.acts)
    expected = pd.crosstab(acts, acts.groupby(demo_corpus.utterances.dialogue).shift(-1))
    assert np.allclose(status.transitions.loc[expected.index, expected.columns], expected)
    assert status.shares_by_role == {}  # The demo's speakers differ from dialogue to dialogue.


def test_answers_are_found_to_follow_questions_from_few_labels(status_of, demo_corpus):
    acts = pd.Series(demo_corpus.acts)
    following = acts.groupby(demo_corpus.utterances.dialogue).shift(-1)
    truth = (following[acts == "wh_question"].dropna() == "answer").mean()
    after = status_of(range(0, len(acts), 5)).transitions.loc["wh_question"]
    assert after["answer"] / after.sum() == pytest.approx(truth, abs=0.15)


def test_an_act_that_a_role_never_uses_has_almost_none_of_its_share(snapshot_of, demo_corpus):
    acts = demo_corpus.acts
    roles = np.where((acts == "opinion") | (np.arange(len(acts)) % 2 == 0), "guest", "host")
    answers = [(row, "ann", acts[row]) for row in range(0, len(acts), 3)]
    spoken = replace(demo_corpus.utterances, speaker=roles.astype(object))
    by_role = Status(snapshot_of(answers, range(0, len(acts), 3), utterances=spoken)).shares_by_role
    assert by_role["guest"].loc["opinion", "share"] == pytest.approx(0.17, abs=0.05)
    assert by_role["host"].loc["opinion", "share"] < 0.03


def test_an_act_that_the_text_does_not_show_is_weak_yet_keeps_its_share(
    snapshot_of, demo_corpus, rng
):
    acts = demo_corpus.acts.copy()
    acts[rng.random(len(acts)) < 0.1] = "hidden"
    status = Status(snapshot_of((row, "ann", acts[row]) for row in range(0, len(acts), 3)))
    assert status.shares.loc["hidden", "share"] == pytest.approx(0.1, abs=0.03)
    assert status.recall.loc["hidden", "recall"] < 0.15
    assert status.recall["recall"].iloc[-1] > 0.7
    assert status.recall["recall"].is_monotonic_increasing
    assert (status.recall["taken_for"] != status.recall.index).all()


@pytest.mark.parametrize("acts", ["", "x", "xx", "xy", "xyx", "xyzxyz"])
def test_a_tiny_project_has_a_sound_status(snapshot_of, acts):
    status = Status(snapshot_of((row, "ab"[row % 2], act) for row, act in enumerate(acts)))
    found = json.loads(json.dumps(status.to_dict(), allow_nan=False))
    assert (found["labelled"], found["alpha"]) == (len(acts), None)
    assert sum(found["shares"].values()) == pytest.approx(1 if acts else 0)
    for act, (low, high) in found["share_intervals"].items():
        assert 0 <= low <= found["shares"][act] <= high <= 1
        assert high - low > 0.3


def test_neither_the_data_nor_a_skip_counts_as_a_second_person(snapshot_of):
    answers = [(0, "", "x"), (0, "ann", "y"), (1, "ann", "x"), (1, "bo", "")]
    found = Status(snapshot_of(answers)).to_dict()
    assert found["alpha"] is None
    assert {name: it["answers"] for name, it in found["annotators"].items()} == {"ann": 2, "bo": 0}
