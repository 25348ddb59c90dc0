import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

JSON = {"Content-Type": "application/json"}
VALID = {"tab": "a", "annotator": "a", "row": 5, "act": "thanks", "at": 4, "name": "thanks"}
VALID |= {"to": "x", "into": ["y", "z"], "description": "", "examples": [], "text": "Hi."}
INVALID = [float("nan"), float("inf"), 1.5, 10**30, "\ud800", ["\udfff"], {"\ud800": float("nan")}]
ODD = [-1, None, "", " ", "a\0", "'%_", "x" * 20_000]


def next_row(client, tab):
    return client.post("/api/next", json={"tab": tab}).json()["item"]["row"]


def answer(client, row, act, by="a", **more):
    body = {"tab": by, "annotator": by, "row": row, "act": act, **more}
    return client.post("/api/answer", json=body)


def test_a_script_labels_with_next_and_answer(client, project, demo_corpus):
    item = client.post("/api/next", json={"tab": "a"}).json()["item"]
    for turn in item["conversation"]:
        assert turn["text"] == demo_corpus.utterances.text[turn["row"]]
    reply = answer(client, item["row"], "thanks").json()
    assert reply["item"]["row"] != item["row"]
    assert reply["status"]["progress"]["labelled"] == 121
    again = answer(client, item["row"], "thanks").json()
    assert again["item"] == reply["item"] and again["status"]["progress"]["labelled"] == 121
    assert (project.item(item["row"]).act, project.item(item["row"]).annotator) == ("thanks", "a")
    answer(client, item["row"], None, status="pending")
    assert project.item(item["row"]).act is None


def test_tabs_get_different_items_and_keep_them_until_they_leave(client):
    first, second, *again = (next_row(client, tab) for tab in "abab")
    assert first != second and again == [first, second]
    client.post("/api/leave", json={"tab": "a"})
    assert next_row(client, "c") == first


def test_whoever_answers_second_is_told_which_answer_stands(client):
    row = next_row(client, "a")
    answer(client, row, "thanks", by="b")
    assert answer(client, row, "apology").json()["standing"] == {"act": "thanks", "annotator": "b"}


def test_an_answer_may_name_its_dimensions_and_list_several_acts(client, project):
    project.acts.add_dimension("topics", several=True)
    project.acts.of("topics").extend(["price", "delivery"])
    given = {"act": "thanks", "topics": ["price", "delivery"]}
    assert answer(client, 5, given, by="b").json()["standing"] is None
    outvoted = answer(client, 5, {"act": "thanks", "topics": []}).json()["standing"]
    assert outvoted == {"act": "delivery+price", "annotator": "b"}
    for bad in ({}, {"act": ["thanks", "apology"]}, {"act": "apology", "topics": "thanks"}):
        assert answer(client, 5, bad, by="b").status_code == 400
    assert project.item(5).labels == {"act": "thanks", "topics": "delivery+price"}


def test_a_second_opinion_is_told_nothing(client, project):
    project.configure(overlap=1)
    item = client.post("/api/next", json={"tab": "a", "annotator": "a"}).json()["item"]
    given = project.item(item["row"], "earlier").act
    assert given is not None and (item["act"], item["answers"]) == (None, [])
    other = next(act for act in item["acts"] if act != given)
    assert answer(client, item["row"], other).json()["standing"] is None


def test_bad_answers_change_nothing(client, project):
    assert answer(client, 5, "thanx").status_code == 400
    assert answer(client, 5, None).status_code == 400
    assert answer(client, 10**6, "thanks").status_code == 404
    assert answer(client, 5, "thanks", by=" ").status_code == 422
    assert answer(client, 5, "thanks", identity="another project's").status_code == 409
    assert project.annotators() == ["earlier"]


def replies_to(value, client, site):
    """The reply of each call, with the value in each of its fields in turn."""
    for path, fields in site.fields.items():
        for field in fields:
            yield client.post(path, content=json.dumps({**VALID, field: value}), headers=JSON)


@pytest.mark.parametrize("value", INVALID, ids=ascii)
def test_every_field_refuses_what_json_or_the_project_cannot_hold(client, site, value):
    assert {reply.status_code for reply in replies_to(value, client, site)} == {422}


@pytest.mark.parametrize("value", ODD, ids=lambda value: ascii(value)[:12])
def test_no_odd_value_is_a_server_error(client, site, value):
    assert max(reply.status_code for reply in replies_to(value, client, site)) < 500


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.binary(max_size=12) | st.sampled_from([b"[" * 9999, b"9" * 9999, b"NaN", b"\xed\xa0\x80"])
)
def test_no_odd_bytes_are_a_server_error(client, odd):
    assert client.post("/api/answer", content=odd, headers=JSON).is_client_error
    escaped = "".join(f"%{byte:02x}" for byte in odd)
    for url in ("/a", "/api/item?row=", "/api/search?text=", "/api/search?by=", "/api/like?act="):
        assert client.get(url + escaped).status_code < 500


@pytest.mark.parametrize("name", ["folder/a.csv", "folder\\a.csv", "..", "a\0.csv", "é" * 200])
def test_an_upload_needs_a_plain_file_name(client, project, name):
    client.headers["Content-Type"] = "application/octet-stream"
    reply = client.post("/api/upload/data", params={"name": name}, content=b"text\nHello there.\n")
    assert reply.status_code == 400 and project.progress()["progress"]["total"] == 1247


def test_an_undo_takes_back_only_the_change_that_the_page_named(client, project):
    first = answer(client, 5, "thanks").json()["undo"]
    answer(client, 6, "thanks")
    step = {"tab": "a", "annotator": "a", "expected": first["id"]}
    assert client.post("/api/undo", json=step).json()["reversed"] is None
    assert project.search(by="a").total == 2


@pytest.mark.parametrize("kind", ["data", "codebook"])
def test_an_empty_upload_is_called_empty(client, kind):
    client.headers["Content-Type"] = "application/octet-stream"
    detail = client.post(f"/api/upload/{kind}?name=a.csv").json()["detail"]
    assert detail.startswith("a.csv") and "required" not in detail


def test_messages_name_options_and_not_python_keywords(client):
    client.headers["Content-Type"] = "application/octet-stream"
    detail = client.post("/api/upload/data?name=a.csv", content=b"a,b\n1,2\n").json()["detail"]
    assert "--text-column" in detail and "activedac command" in detail and "`" not in detail


def test_a_bad_field_is_explained_in_a_sentence(client):
    assert answer(client, 5, "thanks", by=" ").json()["detail"] == "A name can't be empty."
    assert "limit is 200 characters" in answer(client, 5, "thanks", by="a" * 201).json()["detail"]
