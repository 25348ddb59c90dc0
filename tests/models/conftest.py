import pytest

from activedac import DialogueActClassifier
from activedac.readers import load


@pytest.fixture(scope="session")
def talk():
    return load("demo").table[["dialogue", "speaker", "text", "act"]].reset_index(drop=True)


@pytest.fixture(scope="session")
def trained(talk):
    return DialogueActClassifier().fit(talk, talk["act"])
