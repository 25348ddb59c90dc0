import json
import re

import pandas as pd
import pytest
from fastapi.testclient import TestClient

from activedac import DialogueActClassifier
from activedac.cli import main
from activedac.models.live import Tagger
from activedac.web import tagging

TOKEN = "a-token-for-this-test"
HELLO = {"utterances": [{"speaker": "A", "text": "Hello?"}]}


@pytest.fixture(scope="module")
def talk(demo_corpus):
    return demo_corpus.table[["dialogue", "speaker", "text", "act"]][:200]


@pytest.fixture(scope="module")
def classifier(talk):
    return DialogueActClassifier(after=1).fit(talk, talk["act"])


def client_of(classifier, token=None, min_confidence=0):
    app = tagging.build_tagging_app(Tagger(classifier.model_, min_confidence), token)
    return TestClient(app, "http://127.0.0.1")


@pytest.fixture(scope="module")
def client(classifier):
    return client_of(classifier)


def test_the_commands_answers_are_those_of_predict(classifier, demo_corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    classifier.save("model")
    said = demo_corpus.table[["speaker", "text"]][-20:]
    said.assign(dialogue="one").to_csv("new.csv", index=False)
    apps = []
    monkeypatch.setattr("activedac.web.server.Server.serve", lambda _, app: apps.append(app))
    for line in ("predict model new.csv --out out.csv", "serve model --port 0"):
        with pytest.raises(SystemExit, match="0"):
            main([*line.split(), "--min-confidence", "0.6"])
    expected = pd.read_csv("out.csv", keep_default_na=False).rename(
        columns={"predicted_act": "act"}
    )
    assert 0 < (expected["act"] == "").sum() < 20
    client = TestClient(apps[0], "http://127.0.0.1")
    reply = client.post("/tag", json={"utterances": said.to_dict("records")})
    assert reply.json() == {"predictions": expected[["act", "confidence"]].to_dict("records")}
    assert client.post("/tag", json={"utterances": []}).json() == {"predictions": []}


def test_each_dimension_has_its_own_prediction(talk):
    talk = talk.assign(speaker=["agent", "caller"] * 100)
    y = pd.DataFrame(
        {name: talk["act"].where(talk["speaker"] == name) for name in ("agent", "caller")}
    )
    client = client_of(DialogueActClassifier("paper").fit(talk, y))
    said = {"utterances": [{"speaker": "caller", "text": "Thank you."}]}
    (prediction,) = client.post("/tag", json=said).json()["predictions"]
    dimensions = prediction.pop("dimensions")
    assert dimensions == {"agent": {"act": "", "confidence": None}, "caller": prediction}
    assert prediction["act"]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("secret{", 422),
        ("[" * 100_000, 400),
        ('{"utterances": "secret"}', 422),
        ('{"utterances": [{"speaker": "secret"}]}', 422),
        ('{"utterances": [{"text": NaN}]}', 422),
        ('{"utterances": [{"text": "secret \\ud800"}]}', 422),
        ('{"utterances": [{"text": "secret", "dense": {"\\ud800": Infinity}}]}', 422),
        ('{"utterances": [{"text": "secret", "guesses": {"llm": "a"}}]}', 400),
        (json.dumps({"utterances": [{"text": "secret" * tagging.MAX_CHARACTERS}]}), 422),
        (json.dumps({"utterances": [{"text": "secret"}] * (tagging.MAX_UTTERANCES + 1)}), 422),
        (" " * (tagging.MAX_BYTES + 1), 413),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_refused_without_repeating_or_logging_it(client, caplog, body, status):
    reply = client.post("/tag", content=body, headers={"content-type": "application/json"})
    assert reply.status_code == status
    assert "secret" not in reply.json()["detail"] + caplog.text


def test_the_guards(classifier, client):
    for header in ({"origin": "https://other.invalid"}, {"host": "other.invalid"}):
        assert client.post("/tag", json=HELLO, headers=header).status_code == 403
    guarded = client_of(classifier, TOKEN)
    assert guarded.get("/health").status_code == 200
    for token, status in [("wrong", 401), (TOKEN, 200)]:
        reply = guarded.post("/tag", json=HELLO, headers={"authorization": f"Bearer {token}"})
        assert reply.status_code == status


def test_the_page_describes_the_calls_and_loads_nothing_from_elsewhere(client):
    assert list(client.get("/openapi.json").json()["paths"]) == ["/tag", "/health"]
    page = client.get("/docs").text
    assert "POST /tag" in page and "Up to 5,000" in page and "2,000,000 bytes" in page
    assert set(re.findall(r'(?:href|src)="([^#"][^"]*)', page)) == {"data:,", "openapi.json"}
