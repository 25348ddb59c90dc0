import json

import pytest

from activedac.errors import UserError
from activedac.readers import describe, load, write_table


def test_a_folder_keeps_its_files_dialogues_apart(tmp_path, save, rows):
    save("calls/day10.csv", "Conversation,Utterance,Label,turn\n1,d,y,2\n1,c,x,1\n")
    save("calls/day2.tsv", "dialogue\ttext\n1\ta\n2\tb\n")
    save("calls/more/jo.txt", "Jo: e\nAl: f\n")
    save("calls/plain.txt", "g\nh\n")
    for clutter in ("README.txt", ".hidden.csv", "~$lock.xlsx", "photo.png", "staff.csv"):
        save(f"calls/{clutter}", "clutter")
    corpus = load(tmp_path / "calls")
    assert rows(corpus) == [
        ("day2.tsv:1", "", "a", ""),
        ("day2.tsv:2", "", "b", ""),
        ("day10.csv:1", "", "c", "x"),
        ("day10.csv:1", "", "d", "y"),
        ("more/jo.txt", "Jo", "e", ""),
        ("more/jo.txt", "Al", "f", ""),
        ("plain.txt", "", "g", ""),
        ("plain.txt", "", "h", ""),
    ]
    assert "left out 2 files in other formats or with no text: 'photo.png', 'staff.csv'" in (
        describe(corpus)
    )
    write_table(corpus.table, tmp_path / "all.csv")
    assert rows(load(tmp_path / "all.csv")) == rows(corpus)


def test_a_recording_in_several_formats_is_read_once(tmp_path, save, rows):
    save("out/a.txt", "Hi\nthere.\n")
    save("out/a.json", json.dumps({"segments": [{"start": 0, "end": 1, "text": "Hi there."}]}))
    save("out/a.csv", "speaker,text\nJo,Other words.\n")
    save("out/b.txt", "Hi there.\n")
    corpus = load(tmp_path / "out")
    assert list(corpus.utterances.dialogue) == ["a.csv", "a.json", "b.txt"]
    assert "copies in other formats 'a.txt'" in describe(corpus)


def test_what_was_skipped_is_added_up(tmp_path, save):
    save("all/a.txt", "Title\nA: hi\nB: ho\n")
    save("all/b.txt", "Title\nMore\nA: hi\nB: ho\n")
    assert "skipped 3 lines above" in describe(load(tmp_path / "all"))


def test_a_folder_with_nothing_to_read(tmp_path, save):
    save("all/a.pdf", "x")
    with pytest.raises(UserError, match="only 'a.pdf'"):
        load(tmp_path / "all")
    save("all/b.csv", "who,said\nA,hi\n")
    with pytest.raises(UserError, match="b.csv has no column 'text'"):
        load(tmp_path / "all")


def test_a_damaged_file_stops_the_folder(tmp_path, save):
    save("all/a.txt", "A: hi\nB: ho\n")
    save("all/b.json", '{"text": ')
    with pytest.raises(UserError, match="b.json is not valid JSON"):
        load(tmp_path / "all")


def test_training_and_test_parts(tmp_path, save):
    for name in ("training.csv", "valid/a.csv", "x_test.csv"):
        save(f"all/{name}", "text\nhi\n")
    assert list(load(tmp_path / "all").parts) == ["train", "dev", "test"]
    save("all/latest.csv", "text\nhi\n")
    assert load(tmp_path / "all").parts is None
