"""One pass through the page in the system's Firefox, which Playwright can't drive."""

import json
import re
import subprocess

import pytest
from websockets.sync.client import connect

ENTER, CONTROL, BACKSPACE, UP = "\ue007", "\ue009", "\ue003", "\ue013"


class Firefox:
    """The few WebDriver BiDi commands that the test needs."""

    def __init__(self, connection):
        self._connection = connection
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._connection.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self._connection.recv(timeout=90))
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def evaluate(self, expression):
        target = {"context": self._context}
        ran = self._send("script.evaluate", expression=expression, target=target, awaitPromise=True)
        return ran["result"].get("value")

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._send("input.performActions", context=self._context, actions=[source])

    def press(self, *chords):
        events = [(kind, key) for keys in chords for kind in ("keyDown", "keyUp") for key in keys]
        self._act("key", [{"type": kind, "value": key} for kind, key in events])

    def click(self, selector):
        box = f"document.querySelector({selector!r}).getBoundingClientRect()"
        x, y = (int(self.evaluate(f"{box}.{side}")) + 8 for side in "xy")
        buttons = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *buttons])


@pytest.fixture
def firefox(program, tmp_path):
    # Without name lookups, the browser's own background requests go nowhere.
    (tmp_path / "user.js").write_text('user_pref("network.dns.disabled", true);')
    command = [program("firefox-esr", "firefox"), "--headless", "--profile", tmp_path]
    with subprocess.Popen(
        [*command, "--remote-debugging-port", "0"], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            address = next(filter(None, (re.search(r"ws://\S+", line) for line in process.stderr)))
            with connect(f"{address[0]}/session", proxy=None) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()


def test_labelling_in_firefox(firefox, site, project, wait_until):
    def sees(selector, text):
        shown = f"document.querySelector({selector!r})?.innerText ?? ''"
        wait_until(lambda: text in firefox.evaluate(shown))

    firefox.goto(site.serve(project, "a-token-for-this-test"))
    sees("dialog[open]", "Who is labelling?")
    firefox.press(*"fox", ENTER)
    sees("#annotator", "fox")
    firefox.press("x", BACKSPACE, "1")
    sees("#message", "Saved agreement")
    firefox.press(*"/ynq", ENTER)  # Firefox has its own use for the slash.
    sees("#message", "Saved yes_no_question")
    firefox.click("#skip")
    sees("#message", "Skipped")
    firefox.press(ENTER, " ", CONTROL + "z")
    sees("#message", "Undone: Skipped")
    firefox.press(UP)
    sees("#place", "Your answers: 1 of 2")
    firefox.press("2")
    sees("#message", "Corrected to answer")
    assert [hit.act for hit in project.search(by="fox").hits] == ["answer", "agreement"]

    firefox.press(CONTROL + "k", *"man next to me", ENTER)
    sees(".target", "The man next to me")
    firefox.press(CONTROL + "s")
    sees("dialog[open]", "Split this turn")
    firefox.press(ENTER)
    sees("#message", "Split in two")
    firefox.click("[popovertarget]")
    firefox.click("#menu .tag-set")
    sees("dialog[open]", "backchannel")
