import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from functools import cached_property
from types import SimpleNamespace

import httpx
import pandas as pd
import pytest
import uvicorn
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect
from starlette.responses import HTMLResponse

from activedac.project import Project
from activedac.web.app import OwnerName, build_app

PATIENCE_SECONDS = 60
SHOWS_TEXT = r"""([selector, text]) => {
    const found = document.querySelector(selector);
    const shown = found?.checkVisibility() && found.textContent.replace(/\s+/g, " ").trim();
    return shown && shown.includes(text);
}"""


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def plain_client(url):
    # There is no TLS here, and loading the certificates takes longer than most tests.
    return httpx.Client(base_url=url, trust_env=False, timeout=PATIENCE_SECONDS, verify=False)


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
    """A function that makes a project with every utterance in the queue."""

    def make(texts, acts=None, speaker="A", columns=(), **settings):
        data = tmp_path / "small.csv"
        table = {"dialogue": "d", "speaker": speaker, "text": texts, **dict(columns)}
        pd.DataFrame(table).to_csv(data, index=False)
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
        self._unfinished = 0
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = self._socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        config = uvicorn.Config(self, log_level="warning", ws="none", lifespan="off")
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],))
        self._thread.start()

    async def __call__(self, scope, receive, send):
        self._unfinished += 1
        try:
            await self._app(scope, receive, send)
        finally:
            self._unfinished -= 1

    @contextmanager
    def emptying(self):
        """Serve only an empty page. After the block, no request is left that uses the project."""
        self._app = HTMLResponse("")
        yield
        wait_until(lambda: not self._unfinished)

    def serve(self, project, token=None, name="ana", is_login=False):
        owner_name = OwnerName(name, is_login) if name and not token else None
        self._app = build_app(project, self.model, token, owner_name)
        return self.url + (f"#token={token}" if token else "")

    def calls(self):
        """Each path under /api/, with its methods."""
        return self._app.openapi()["paths"]

    @cached_property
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
    with plain_client(site.serve(project)) as opened:
        yield opened


class Command:
    """`activedac label` in a process of its own, and a script that labels through it."""

    def __init__(self, project, *options):
        command = [sys.executable, "-m", "activedac", "label", project, "--no-browser"]
        self.process = subprocess.Popen(
            [*command, "--port", "0", *options], stdout=subprocess.PIPE, text=True
        )
        self.url = self.printed(r"http://\S+")
        self._client = plain_client(self.url)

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
        self.sees(f"#conversation[data-row='{row}']", "")

    def sees(self, selector, text):
        # An assertion tries again at ever longer intervals, where this looks at every frame.
        try:
            self.wait_for_function(SHOWS_TEXT, arg=[selector, text])
        except PlaywrightTimeout:
            found = self.locator(selector).all_inner_texts()
            raise AssertionError(f"{selector} has {found}, not {text!r}.") from None

    def press(self, key, message):
        self.evaluate("document.getElementById('message').textContent = ''")
        self.keyboard.press(key)
        self.sees("#message", message)

    def catch_up(self):
        """Come back to the page, which then asks the server for news without its usual pause."""
        self.evaluate("dispatchEvent(new Event('visibilitychange'))")

    def click_at_times(self, selector, delays, after_each):
        """Click one spot. The clicks state their times, so a busy machine adds no gaps."""
        box = self.locator(selector).first.bounding_box()
        click = {"x": box["x"] + 20, "y": box["y"] + 10, "button": "left", "clickCount": 1}
        devtools, start = self.context.new_cdp_session(self._page), self.evaluate("Date.now()")
        for delay, (selector, text) in zip(delays, after_each, strict=True):
            self.evaluate("document.getElementById('message').textContent = ''")
            for kind in ("mousePressed", "mouseReleased"):
                event = {**click, "type": kind, "timestamp": start / 1000 + delay}
                devtools.send("Input.dispatchMouseEvent", event)
            self.sees(selector, text)
        devtools.detach()

    @contextmanager
    def hanging(self, call):
        """Keep the page's first such call from the server until the block ends."""
        held = []
        self.route(f"**/api/{call}?*", lambda route: held.append(route), times=1)
        yield
        wait_until(lambda: self.evaluate("true") and held)[0].continue_()

    def lose_reply(self, call):
        """Let the server take the page's next such call, but keep the reply from the page."""
        self.route(f"**/api/{call}?*", lambda route: (route.fetch(), route.abort()), times=1)

    def search(self, text):
        self.keyboard.press("Control+k")
        self.keyboard.type(text)
        self.keyboard.press("Enter")
        self.sees("#place", f"Search for “{text}”: 1 of")

    def edit_act(self, act, button, **fields):
        """Fill in and send one of an act's forms, in the open dialog of the tag set."""
        editor = self.locator("details", has=self.locator(f".name:text-is('{act}')"))
        editor.locator("summary").click()
        for name, value in fields.items():
            field = editor.locator(f"[name={name}]")
            (field.select_option if name == "other" else field.fill)(value)
        self.evaluate("document.getElementById('tag-set-outcome').textContent = ''")
        editor.get_by_role("button", name=button).click()
        self.sees("#tag-set-outcome", "")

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


class Browsers:
    """Pages that share no storage. Making one takes longer than most tests, so they are reused."""

    def __init__(self, browser):
        self._browser, self._idle, self._in_use = browser, [], []
        self.problems = []

    def page(self, beside=None):
        if beside:
            return self._watched(beside.context.new_page())
        page = self._idle.pop() if self._idle else self._watched(self._new_context().new_page())
        self._in_use.append(page)
        return page

    def _new_context(self):
        context = self._browser.new_context()
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        return context

    def _watched(self, page):
        page.on("pageerror", lambda error: self.problems.append(error))
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or self.problems.append(sent))
        return page

    def reset(self, empty_page):
        """Leave the pages, and forget what they stored. Return what went wrong on them."""
        while self._in_use:
            page = self._in_use.pop()
            for other in set(page.context.pages) - {page}:
                other.close()
            if not page.is_closed():
                page.goto(empty_page)
                page.unroute_all(behavior="ignoreErrors")
                page.evaluate("localStorage.clear(), sessionStorage.clear()")
                page.context.clear_cookies()
                self._idle.append(page)
        problems, self.problems = self.problems, []
        return problems


@pytest.fixture(scope="session")
def browsers(chromium):
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with chromium() as browser:
        yield Browsers(browser)


@pytest.fixture
def visit(browsers, site, project, small_project):
    """A function that opens a link in a browser of its own, or in a new tab `beside` another.

    It asks for the projects so that they stay open for longer than the pages.
    """

    def open_tab(url, beside=None, size=(1280, 720)):
        page = browsers.page(beside)
        page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        page.goto(url)
        return Tab(page)

    yield open_tab
    with site.emptying():
        problems = browsers.reset(f"{site.url}empty")
    assert problems == []


@pytest.fixture
def own_answers(project):
    """A function that gives a person's act for each row that they have answered."""
    return lambda name="ana": {hit.row: hit.act for hit in project.search(by=name).hits}


@pytest.fixture
def tab(visit, site, project):
    """Ana's page, with its first item on screen."""
    opened = visit(site.serve(project))
    opened.sees(".target", "")
    return opened


@pytest.fixture
def reviewer(visit, site, small_project):
    """Ana's page at the first of three disputes, and its project, which has one more row."""
    texts = ["Is it late", "It is here", "You are sure", "We will see"]
    project = small_project(texts, ["question", "statement"])
    for row in range(3):
        project.answer(row, "question", "ben")
        project.answer(row, "statement", "cem")
    opened = visit(site.serve(project))
    opened.shows(3)
    opened.menu("Review")
    opened.sees("#place", "Review: 1 of 3")
    return opened, project
