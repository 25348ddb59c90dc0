"""Playing an utterance, and who may fetch a recording."""

import wave

import httpx
import pytest

TOKEN = "a-token-for-this-test"
ROWS = {
    "Okay.": ("call", 4, 4.3),
    "Right.": ("call", 5, None),
    "Untimed.": ("call", None, None),
    "Too late.": ("call", 70, 71),
    "Unrecorded.": ("../private", 1, 2),
    "Garbled.": ("broken", 1, 2),
}
LISTEN = """() => {
    const player = document.getElementById("player");
    window.heard = [];
    for (const type of ["seeking", "pause"]) {
        player.addEventListener(type, () => heard.push(player.currentTime));
    }
}"""


@pytest.fixture
def recorded(small_project, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    (folder := tmp_path / "audio").mkdir()
    for path in (folder / "call.wav", tmp_path / "private.wav"):
        with wave.open(str(path), "wb") as silence:
            silence.setparams((1, 2, 8000, 0, "NONE", ""))
            silence.writeframes(bytes(2 * 8000 * 60))
    (folder / "broken.mp3").write_text("No sound.")
    columns = zip(("dialogue", "start", "end"), zip(*ROWS.values(), strict=True), strict=True)
    return small_project(list(ROWS), ["statement"], columns=columns, audio=folder)


def test_space_plays_the_utterance_and_shift_adds_context(visit, site, recorded):
    tab = visit(f"{site.serve(recorded, TOKEN)}&name=ana")
    tab.sees(".target", "")
    tab.search("Okay")
    tab.evaluate(LISTEN)
    tab.press("Space", "Playing call.wav at 0:04")
    start, end = tab.wait_for_function("() => heard.length == 2 && heard.splice(0)").json_value()
    assert start == pytest.approx(4, abs=0.1) and 4.3 <= end < 10

    tab.press("Shift+Space", "Playing")
    assert tab.wait_for_function("() => heard[0]").json_value() == pytest.approx(1, abs=0.1)
    tab.press("1", "Saved")
    assert tab.evaluate("document.getElementById('player').paused")


def test_what_cannot_be_played_gets_a_plain_message(visit, site, recorded):
    tab = visit(site.serve(recorded))
    tab.sees(".target", "")
    for text, message in {
        "Untimed": "has no start time",
        "Too late": "at 1:10, after the end of call.wav",
        "Unrecorded": "No recording is named after the dialogue “../private”",
        "Garbled": "can't play broken.mp3",
    }.items():
        tab.search(text)
        tab.click("#play")
        tab.sees("#message.error", message)


def test_without_recordings_nothing_offers_to_play(tab):
    assert tab.locator("#play").is_hidden() and tab.locator("#play-around").is_hidden()


def test_recordings_need_the_token_and_come_in_ranges(site, recorded, tmp_path):
    site.serve(recorded, TOKEN)
    with httpx.Client(base_url=f"{site.url}api", trust_env=False) as client:
        assert client.get("stretch?row=1").status_code == 401
        assert client.get("audio?recording=call.wav").status_code == 401
        stretch = client.get("stretch?row=1", headers={"Authorization": f"Bearer {TOKEN}"})
        assert stretch.json() == {"recording": "call.wav", "start": 5, "end": 70}

        # That reply's cookie opens the recordings, and nothing else.
        part = client.get("audio?recording=call.wav", headers={"Range": "bytes=8-11"})
        assert (part.status_code, part.content) == (206, b"WAVE")
        assert client.get("search").status_code == 401
        for name in ("../private.wav", tmp_path / "private.wav", "../small.project"):
            assert client.get("audio", params={"recording": str(name)}).status_code == 404
        site.serve(recorded, "another-token-for-this-test")
        assert client.get("audio?recording=call.wav").status_code == 401
