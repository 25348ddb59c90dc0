"""The real `activedac label` command."""

import re
import signal
import subprocess
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import psutil
import pytest
from playwright.sync_api import expect

from activedac.active.history import History
from activedac.active.loop import Loop
from activedac.active.oracles import SimulatedOracle
from activedac.active.settings import LoopSettings
from activedac.errors import UserError
from activedac.features.transformer import DialogueFeatures
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings
from activedac.project import Project
from activedac.web import server
from activedac.web.app import OwnerName

TOKEN = "a-token-for-this-test"


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_the_page_gives_the_models_reasons_and_says_when_a_process_stops(
    label_command, project, visit, wait_until
):
    with label_command(project.path, "--annotator", "ana") as command:
        tab = visit(command.url)
        paused_on = tab.row
        command.process.send_signal(signal.SIGSTOP)
        try:
            tab.keyboard.type("12")
            tab.sees("#connection", "Waiting for the server")
        finally:
            command.process.send_signal(signal.SIGCONT)
        tab.sees("#message", "Saved agreement")
        expect(tab.locator("#connection")).to_be_hidden()
        assert [hit.row for hit in project.search(by="ana").hits] == [paused_on]

        cues = wait_until(lambda: project.item(tab.row).because)
        tab.keyboard.press("Control+y")
        tab.sees("#reasons", "; ".join(cues))
        tab.sees("#reasons", f"The model suggests “{tab.inner_text('.suggested .name')}”")
        tab.click("#why")
        expect(tab.locator("#reasons")).to_be_hidden()

        children = psutil.Process(command.process.pid).children()
        next(child for child in children if "spawn_main" in " ".join(child.cmdline())).kill()
        assert command.printed("The model")
        tab.catch_up()
        tab.sees("#model", "restart")
    tab.press("1", "Not saved. The server isn't answering")


def test_gold_answers_over_http_give_the_simulations_batches(
    label_command, demo_corpus, unlabelled_demo, tmp_path
):
    features = DialogueFeatures()
    matrix = features.fit_transform(demo_corpus.utterances)
    settings = LoopSettings("margin", 10, 20, "varied", budget=60)
    loop = Loop(Pool(matrix, features.block_columns), settings, ModelSettings(solver="liblinear"))
    simulated = History(len(demo_corpus))
    while batch := loop.propose(simulated):
        SimulatedOracle(demo_corpus.acts).answer(batch, simulated)

    acts = ",".join(sorted(set(demo_corpus.acts)))
    options = ("--data", unlabelled_demo, "--acts", acts, "--solver", "liblinear", "--audit", "0")
    path, asked = tmp_path / "new.project", []
    for count in (35, 25):  # with a restart inside a batch
        with label_command(path, *options, "--strategy", "margin") as command:
            for _ in range(count):
                asked.append(row := command.next_row())
                command.post("answer", annotator="script", row=row, act=demo_corpus.acts[row])
    assert list(tmp_path.iterdir()) == [path]
    assert asked == [row for batch in simulated.batches for row in batch.rows]


@pytest.mark.parametrize(
    ("name", "is_named", "token", "owner_name", "link_ends"),
    [
        ("login", False, None, OwnerName("login", is_login=True), "/"),
        ("earlier", False, None, None, "/"),
        ("earlier", True, None, OwnerName("earlier"), "/"),
        ("login", False, TOKEN, None, f"#token={TOKEN}"),
        ("Ana & Bo", True, TOKEN, None, "&name=Ana%20%26%20Bo"),
    ],
)
def test_who_gets_the_name_of_the_person_who_starts_the_server(
    project, monkeypatch, wait_until, name, is_named, token, owner_name, link_ends
):
    built, links = [], []
    monkeypatch.setattr(
        "activedac.web.server.build_app", lambda *arguments: built.extend(arguments)
    )
    monkeypatch.setattr("uvicorn.Server", lambda _: SimpleNamespace(run=len))
    monkeypatch.setattr(server.webbrowser, "open", links.append)
    monkeypatch.setattr(Project, "serving", lambda *_: nullcontext())
    with server.Server("127.0.0.1", 0, token) as serving, Project.open(project.path, name) as own:
        serving.run(own, is_named, open_browser=True, report=print)
    assert built[-1] == owner_name
    assert wait_until(lambda: links)[0].endswith(link_ends)


def test_serving_imports_nothing_heavy():
    modules = "activedac.cli.commands.label, activedac.web.server, activedac.web.app"
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "fastapi" in loaded
    assert not {"numpy", "pandas", "numba", "sklearn"} & set(loaded)


def test_an_address_beyond_loopback_always_gets_a_token(monkeypatch):
    with server.Server("127.0.0.1", 0, None) as private:
        assert private.token is None
    monkeypatch.setattr(server, "is_loopback", lambda address: False)
    with server.Server("127.0.0.1", 0, None) as shared:
        assert len(shared.token) >= 32
        assert shared.url.endswith(f"/#token={shared.token}")
    with pytest.raises(UserError, match="`token`"):
        server.Server("127.0.0.1", 0, "short")


def test_a_port_in_use(monkeypatch):
    with server.Server("127.0.0.1", 0, None) as first:
        port = int(re.search(r":(\d+)", first.url)[1])
        with pytest.raises(UserError, match="`port`"):
            server.Server("127.0.0.1", port, None)
        monkeypatch.setattr(server, "USUAL_PORT", port)
        with server.Server("127.0.0.1", None, None) as second:
            assert second.url != first.url
