import json
import os
import signal
import threading

import pandas as pd
import pytest

from activedac.cli import main
from activedac.errors import UserError
from activedac.project.llm.reply import CUT_OFF, NO_SUCH_ACT
from activedac.project.store import audit

ONE_BY_ONE = {"parallel": 1, "request_rows": 5}


def stored(project, dimension=0):
    """The guessed acts, by text."""
    with project._using_engine() as engine:
        return {
            text: [act for act, p in zip(one.acts, row, strict=True) if p]
            for one in engine.dimensions[dimension].guesses
            for text, row in zip(
                engine.pool.utterances.text[one.covered],
                one.probabilities.toarray()[one.covered],
                strict=True,
            )
        }


def test_every_row_gets_a_guess_and_no_label_and_one_undo_takes_them_back(project, server):
    before = []
    run = project.guess(
        server.url, "small", report=lambda _: before.append(len(server.bodies)), request_rows=7
    )
    sent = sum(len(message["content"]) for body in server.bodies for message in body["messages"])
    assert (before, run.rows, run.guessed) == ([0], 40, 40)
    assert sent / 5 < run.tokens < sent / 3
    assert list(stored(project).values()) == [["x"]] * 40
    assert set(project.export()["act"]) == {""}
    assert project.guess(server.url, "small").rows == 0
    assert sorted(server.asked()) == sorted(stored(project))
    assert "40 rows" in project.undo().summary
    assert not stored(project)


def test_failures_are_counted_and_only_they_are_asked_again(project, server):
    server.script[:0] = [
        lambda _: (200, {"choices": [{"message": {"refusal": "No."}}]}),
        lambda reply: json.dumps(reply)[:-5],
        lambda reply: reply | {"2": {"act": "w"}, "6": {"act": "y"}},
        lambda _: (429, {}, ("retry-after-ms", "1")),
    ]
    run = project.guess(server.url, "small", **ONE_BY_ONE)
    assert run.failed == {"refused by the model": 5, CUT_OFF: 1, NO_SUCH_ACT: 1}
    assert (run.guessed, run.invented_rows, project.acts.names()) == (33, 1, ["x", "y", "z"])
    first = stored(project)
    server.bodies.clear()
    assert project.guess(server.url, "small").guessed == 7
    assert sorted([*first, *server.asked()]) == sorted(stored(project))


def test_a_useless_server_is_soon_given_up(project, server):
    server.script = [lambda _: "I like trains."]
    with pytest.raises(UserError, match="no usable reply"):
        project.guess(server.url, "small", request_rows=1)
    assert len(server.bodies) < 15
    assert len(project.history()) == 1


def test_a_few_requests_are_open_at_once_and_an_error_loses_none(project, server):
    together = threading.Barrier(3, timeout=30)
    server.script = [
        lambda _: (together.wait(), (401, {}))[1],
        *[lambda reply: (together.wait(), reply)[1]] * 2,
        lambda _: (401, {}),
    ]
    with pytest.raises(UserError, match="needs a key"):
        project.guess(server.url, "small", parallel=3, request_rows=2)
    assert len(stored(project)) == 4
    assert len(server.bodies) <= 5


def test_the_random_sample_is_never_an_example(create, calls, server):
    project = create(calls(range(8)), [f"act{n}" for n in range(20)], audit=0.5)
    items = project.next_items(20)
    for number, item in enumerate(items):
        project.answer(item, f"act{number}")
    sample = audit.sample(project._db)[0]
    project.guess(server.url, "small", request_rows=5)
    shown = {one["text"] for body in server.bodies for one in server.guide(body)["examples"]}
    assert sample
    assert shown == {item.text for item in items if item.row not in sample}
    assert {key for line in server.lines() for key in line} == {"id", "speaker", "text", "code"}


def test_n_asks_where_the_model_is_unsure(create, server):
    texts = [f"{word} {n}" for word in ("yes", "no", "perhaps") for n in range(10)]
    acts = ["agree"] * 4 + [""] * 6 + ["refuse"] * 4 + [""] * 16
    project = create(pd.DataFrame({"text": texts, "act": acts}))
    assert project.guess(server.url, "small", 3).guessed == 3
    assert [text.split()[0] for text in server.asked()] == ["perhaps"] * 3
    server.script[:0] = [lambda _: ""]
    run = project.guess(server.url, "small", 100, request_rows=7)
    assert (run.rows, run.guessed) == (19, 12)
    assert len(server.asked()) == len(set(server.asked())) == 22


def test_each_row_is_asked_in_the_dimensions_that_apply(project, server):
    project.guess(server.url, "small")
    project.acts.add_dimension("topic", speakers=["B"], several=True)
    for name in ("food", "wood"):
        project.acts.of("topic").add(name)
    server.bodies.clear()
    assert project.guess(server.url, "small").guessed == 16
    asked = {(line["speaker"], *line["code"]) for line in server.lines() if "id" in line}
    assert asked == {("B", "topic")}
    assert list(stored(project, 1).values()) == [["food", "wood"]] * 16


def test_a_project_without_acts_sends_nothing(create, calls, server):
    with pytest.raises(UserError, match="no acts"):
        create(calls([0])).guess(server.url, "small")


def test_the_command_stops_on_ctrl_c_and_goes_on(project, server, capsys, monkeypatch):
    def run():
        options = f"--llm {server.url} --llm-model small --parallel 1 --request-rows 10"
        with pytest.raises(SystemExit) as stop:
            main(["guess", str(project.path), *options.split()])
        return stop.value.code, capsys.readouterr().out

    monkeypatch.setenv("ACTIVEDAC_LLM_KEY", "sk-very-secret")
    plain = server.script[0]
    server.script[:0] = [plain, lambda _: server.hang(os.kill(os.getpid(), signal.SIGINT))]
    status, printed = run()
    assert status == 130
    assert printed.startswith(f"Sending 40 rows to small at {server.url}: about ")
    assert "for 10 rows" in printed
    status, printed = run()
    assert (status, len(stored(project))) == (0, 40)
    assert printed.startswith("Sending 30 rows")
    for private in (b"sk-very-secret", server.url.encode()):
        assert private not in project.path.read_bytes()
