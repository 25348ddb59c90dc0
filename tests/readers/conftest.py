import socket

import pytest

from activedac.readers.corpora import download


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """Downloads go to a loopback port that is ours and doesn't listen."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ACTIVEDAC_MIRROR", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "RETRIES", 0)
        yield


@pytest.fixture
def save(tmp_path):
    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def rows():
    def rows(corpus):
        said = corpus.utterances
        return list(zip(said.dialogue, said.speaker, said.text, corpus.acts, strict=True))

    return rows


@pytest.fixture
def said():
    def said(corpus):
        return list(zip(corpus.utterances.speaker, corpus.utterances.text, strict=True))

    return said
