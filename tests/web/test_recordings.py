import pytest

from activedac.errors import UserError
from activedac.web.recordings import Recordings, time_in, titles_of

FILES = "a.wav a.mp4 B.MP3 day1/c.wav day2/c.wav day1/d.ogg v_doctor.wav v_patient.wav e.1.wav"


@pytest.fixture
def folder(tmp_path):
    for name in [*FILES.split(), "../private.wav", "notes.txt"]:
        (path := tmp_path / "audio" / name).parent.mkdir(exist_ok=True)
        path.touch()
    return tmp_path / "audio"


@pytest.mark.parametrize(
    ("row", "recording"),
    [
        (["a"], "a.wav"),
        (["b"], "B.MP3"),
        (["b.mp3"], "B.MP3"),
        (["e.1"], "e.1.wav"),
        (["a.en.vtt"], "a.wav"),
        (["a.wav.json"], "a.wav"),
        (["transcripts/a.srt"], "a.wav"),
        (["a.csv:1", "A", "a.csv"], "a.wav"),
        (["day2/c.vtt"], "day2/c.wav"),
        (["d"], "day1/d.ogg"),
        (["v", "patient"], "v_patient.wav"),
    ],
)
def test_a_dialogue_finds_its_recording(folder, row, recording):
    assert Recordings(folder).find(titles_of(*row), []) == recording


@pytest.mark.parametrize("dialogue", ["z", "", "*", "a.2", "day2/d", "notes.txt", "../private"])
def test_no_other_file_is_taken_for_it(folder, dialogue):
    with pytest.raises(UserError, match="No recording is named after"):
        Recordings(folder).find(titles_of(dialogue), [])


def test_two_recordings_of_one_name_are_both_named(folder):
    with pytest.raises(UserError, match="day1/c.wav.*day2/c.wav"):
        Recordings(folder).find(titles_of("c"), [])


def test_a_link_may_lead_only_to_a_recording_in_the_folder(folder):
    links = {"out": "../private.wav", "text": "notes.txt", "loop": "loop.wav", "in": "a.wav"}
    for name, target in links.items():
        (folder / f"{name}.wav").symlink_to(target)
    (folder / "up").symlink_to("..")
    recordings = Recordings(folder)
    assert recordings.path(recordings.find(["in"], []))
    for name in ("out", "text", "loop", "up/private"):
        assert recordings.path(f"{name}.wav") is None
    (folder / "a.wav").unlink()
    (folder / "a.wav").symlink_to("../private.wav")
    assert recordings.path("a.wav") is None


def test_a_recording_that_comes_later_is_found(folder):
    recordings = Recordings(folder)
    recordings.find(["a"], [])
    (folder / "late.wav").touch()
    assert recordings.find(["late"], []) == "late.wav"


def test_one_file_serves_every_dialogue_unless_it_is_named_after_one(folder):
    recordings = Recordings(folder / "a.wav")
    assert recordings.find(titles_of("2"), ["1", "2"]) == "a.wav"
    assert recordings.path("a.mp4") is None
    with pytest.raises(UserError, match="No recording"):
        recordings.find(titles_of("b"), ["a", "b"])


@pytest.mark.parametrize(
    ("cells", "start"),
    [
        ({"start": "0"}, 0),
        ({"Start Time": "1:02.5"}, 62.5),
        ({"begin": "1,5"}, 1.5),
        ({"start_ms": "1500"}, 1.5),
        ({"timestamp": "00:00:13"}, 13),
        ({"timestamp": "00:00:13", "start": "2"}, 2),
        ({"start": ""}, None),
        ({"start": "2:03 PM"}, None),
        ({"timestamp": "2024-01-31 10:00"}, None),
        ({"timestamp": "1706695200"}, None),
        ({"started_by": "3"}, None),
    ],
)
def test_a_start_is_read_as_seconds(cells, start):
    assert time_in(cells, "start") == start
