from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from activedac import DialogueActClassifier, LiveTagger, UserError, load_model


def assert_agrees(classifier, talk):
    tagger, tags = LiveTagger(classifier), []
    for _, dialogue in talk.groupby("dialogue", sort=False):
        tagger.reset()
        for row in dialogue.to_dict("records"):
            tags.append(tagger.tag(row["text"], row["speaker"], row if "pitch" in row else None))
    acts, confidence = classifier.predict_with_confidence(talk)
    assert [tag.act for tag in tags] == acts.tolist()
    assert np.allclose([tag.confidence for tag in tags], confidence, atol=1e-5)


@pytest.mark.parametrize("settings", [{}, {"before": 0}, {"before": 10}, {"features": "paper"}])
def test_agrees_with_batch_prediction_beyond_its_memory(talk, settings):
    rng = np.random.default_rng(0)
    # Long monologues put the other speaker's last words near the edge of what is remembered.
    turns = np.repeat(rng.permutation(14) % 3, rng.choice([1, 2, 46, 47, 48, 49, 50], 14))[:400]
    long = talk[: len(turns)].assign(dialogue=np.arange(len(turns)) // 300, speaker=turns)
    assert_agrees(DialogueActClassifier(**settings).fit(talk, talk["act"]), long)


def test_takes_dense_values_by_name(talk):
    voiced = talk[:150].assign(pitch=np.random.default_rng(0).normal(size=150))
    assert_agrees(DialogueActClassifier(dense_columns=["pitch"]).fit(voiced, voiced["act"]), voiced)


def test_a_second_stage_sees_each_neighbours_own_dense_values():
    stored = Path(__file__).parents[1] / "stored" / "version2"
    assert_agrees(load_model(stored / "acts.model"), pd.read_csv(stored / "predicted.csv"))
    with pytest.raises(UserError, match="takes 1 dense value, not 2"):
        LiveTagger(stored / "acts.model").tag("Yes.", dense=[1, 2])


def test_refuses_look_ahead():
    with pytest.raises(UserError, match="after=0"):
        LiveTagger(DialogueActClassifier(after=1).fit(["yes", "no"], ["a", "b"]))
