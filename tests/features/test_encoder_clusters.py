"""The encoder here is a table: the text "7" has vector 7, which lies near one of 100 meanings."""

import numpy as np
import pytest

from activedac import DialogueFeatures
from activedac.features.encoder import Encoded
from activedac.features.pretrained import Encoder

TEXTS = [str(number) for number in range(2300)]
MEANINGS = np.arange(2300) % 100


@pytest.fixture(autouse=True)
def table(monkeypatch, rng):
    vectors = rng.normal(rng.normal(size=(100, 48))[MEANINGS], 0.8).astype(np.float32)
    monkeypatch.setattr(Encoder, "find", lambda name: Encoder(name, "0"))
    monkeypatch.setattr(Encoder, "encode", lambda self, texts: None)
    monkeypatch.setattr(Encoder, "vectors", lambda self, texts: vectors[list(map(int, texts))])


def arrays_of(texts):
    return DialogueFeatures(blocks=[Encoded("table")]).fit(texts).to_arrays()


def likeness_of_new_texts(arrays):
    """The mean cosine of pairs that mean the same, and of pairs that don't."""
    features = DialogueFeatures(blocks=[Encoded("table")]).load_arrays(arrays)
    vectors = features.transform(TEXTS[-200:]).toarray()
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = vectors[:100] @ vectors[100:].T
    return cosines.diagonal().mean(), cosines.mean()


def test_a_large_pool_draws_together_new_texts_that_mean_the_same():
    arrays = arrays_of(TEXTS[:-200])
    same, other = likeness_of_new_texts(arrays)
    del arrays["encoder.clusters"]  # as in a model of format 2
    assert same > likeness_of_new_texts(arrays)[0] + 0.15
    assert other < 0.05


def test_repeats_do_not_make_a_pool_large():
    assert not len(arrays_of(TEXTS[:500] * 5)["encoder.clusters"])
