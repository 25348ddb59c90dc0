import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pandas as pd
import pytest
import uvicorn
from playwright.sync_api import expect

from activedac.project import Project
from activedac.web.app import OwnerName, build_app

PATIENCE_SECONDS = 120


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


@pytest.fixture(name="wait_until", scope="session")
def wait_until_fixture():
    return wait_until


@pytest.fixture(scope="session")
def program():
    """A function that finds an installed program, and skips the test if there is none."""

    def find(*names):
        folders = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
        path = next(filter(None, (shutil.which(name, path=folders) for name in names)), None)
        if path is None:
            give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            give_up(f"{names[0]} is not installed.")
        return path

    return find


@pytest.fixture(scope="session")
def unlabelled_demo(demo_corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "demo.csv"
    names = ("dialogue", "speaker", "text")
    table = pd.DataFrame({name: getattr(demo_corpus.utterances, name) for name in names})
    table.to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def template(demo_corpus, unlabelled_demo):
    """A project in which `earlier` gave 120 answers, with items ready so that no model runs."""
    path = unlabelled_demo.with_suffix(".project")
    with Project.create(path, unlabelled_demo, sorted(set(demo_corpus.acts)), "earlier") as project:
        for item in project.next_items(120):
            project.answer(item.row, demo_corpus.acts[item.row])
        project.next_items(30)
    return path


@pytest.fixture
def project(template, tmp_path):
    with Project.open(shutil.copy(template, tmp_path), "script", verify=False) as opened:
        yield opened


@pytest.fixture
def small_project(tmp_path):
    """A function that makes a project of one dialogue, with every utterance in the queue."""

    def make(texts, acts=None, speaker="A", **settings):
        data = tmp_path / "small.csv"
        pd.DataFrame({"dialogue": "d", "speaker": speaker, "text": texts}).to_csv(data, index=False)
        path = tmp_path / "small.project"
        with Project.create(path, data, acts, **settings) as project:
            project.next_items(len(texts))
        return opened.enter_context(Project.open(path))

    with ExitStack() as opened:
        yield make


class Site:
    """One server, in a thread, for all tests. Each test puts its own project behind it."""

    def __init__(self):
        self.model = SimpleNamespace(is_running=True, problem=None)
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = self._socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        config = uvicorn.Config(self, log_level="warning", ws="none", lifespan="off")
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],))
        self._thread.start()

    async def __call__(self, scope, receive, send):
        await self._app(scope, receive, send)

    def serve(self, project, token=None, name="ana", is_login=False):
        owner_name = OwnerName(name, is_login) if name and not token else None
        self._app = build_app(project, self.model, token, owner_name)
        return self.url + (f"#token={token}" if token else "")

    def calls(self):
        """Each path under /api/, with its methods."""
        return self._app.openapi()["paths"]

    def fields(self):
        """Each path that takes JSON, with the names of its fields."""
        models = self._app.openapi()["components"]["schemas"]
        return {
            path: list(model["properties"])
            for path, methods in self.calls().items()
            for name, model in models.items()
            if f"/{name}'" in str(methods.get("post", {}).get("requestBody"))
        }

    def close(self):
        self._server.should_exit = True
        self._thread.join()


@pytest.fixture(scope="session")
def site():
    running = Site()
    yield running
    running.close()


@pytest.fixture
def client(site, project):
    with httpx.Client(base_url=site.serve(project), trust_env=False, timeout=90) as opened:
        yield opened


class Command:
    """`activedac label` in a process of its own, and a script that labels through it."""

    def __init__(self, project, *options):
        command = [sys.executable, "-m", "activedac", "label", project, "--no-browser"]
        self.process = subprocess.Popen(
            [*command, "--port", "0", *options], stdout=subprocess.PIPE, text=True
        )
        self.url = self.printed(r"http://\S+")
        self._client = httpx.Client(base_url=self.url, timeout=PATIENCE_SECONDS, trust_env=False)

    def printed(self, pattern):
        return next(filter(None, (re.search(pattern, line) for line in self.process.stdout)))[0]

    def post(self, call, **body):
        reply = self._client.post(f"api/{call}", json={"tab": "any name", **body})
        return reply.raise_for_status().json()

    def next_row(self):
        return wait_until(lambda: self.post("next")["item"])["row"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._client.close()
        self.process.terminate()
        self.process.communicate(timeout=60)  # The pipe closes once the model's process ends too.


@pytest.fixture(scope="session")
def label_command():
    return Command


class Tab:
    """A page, with the steps that people take on it. Everything else is Playwright's."""

    def __init__(self, page):
        self._page = page

    def __getattr__(self, name):
        return getattr(self._page, name)

    @property
    def row(self):
        self.sees(".target", "")
        return int(self.get_attribute("#conversation", "data-row"))

    def shows(self, row):
        expect(self.locator("#conversation")).to_have_attribute("data-row", str(row))

    def sees(self, selector, text):
        expect(self.locator(selector)).to_be_visible()
        expect(self.locator(selector)).to_contain_text(text)

    def press(self, key, message):
        self.evaluate("document.getElementById('message').textContent = ''")
        self.keyboard.press(key)
        self.sees("#message", message)

    def give(self, act, message="Saved"):
        self.keyboard.type(act)
        self.press("Enter", message)

    def button(self, name):
        return self.get_by_role("button", name=name, exact=True)

    def menu(self, name):
        self.button("Project").click()
        self.locator("#menu").get_by_role("button", name=name).click()

    def sign_in(self, name):
        self.get_by_label("Your name", exact=True).fill(name)
        self.button("Start").click()
        self.sees("#annotator", name)


@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, project):
    """A function that opens a link in a new browser, or in a new tab `beside` another."""
    contexts, problems = [], []

    def open_tab(url, beside=None, **options):
        if beside is None:
            contexts.append(browser.new_context(**options))
        page = (beside.context if beside else contexts[-1]).new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("pageerror", problems.append)
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or problems.append(sent.url))
        page.goto(url)
        return Tab(page)

    yield open_tab
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def tab(visit, site, project):
    """Ana's page, with its first item on screen."""
    opened = visit(site.serve(project))
    opened.sees(".target", "")
    return opened
