import pytest

from activedac import DialogueFeatures


@pytest.fixture(scope="session")
def demo_features(demo_corpus):
    return DialogueFeatures().fit(demo_corpus.utterances)
