import json
import zipfile

import openpyxl
import pandas as pd
import pytest

from activedac.errors import UserError
from activedac.readers import ReadOptions, describe, load, resolve_act, write_table


def json_lines(*items):
    return "\n".join(map(json.dumps, items))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, table in sheets.items():
        sheet = book.create_sheet(title)
        for row in table:
            sheet.append(row)
    book.save(path)
    return path


def test_rows_are_grouped_and_the_index_keeps_the_source_order():
    frame = pd.DataFrame(
        {"Call": [2, 1, 2], "Utterance": ["a", "b", None], "label": [1, None, 2]}, index=[9, 9, 3]
    )
    corpus = load(frame)
    assert list(corpus.utterances.text) == ["a", "", "b"]
    assert list(corpus.acts) == ["1", "2", ""]
    assert corpus.table.sort_index().equals(frame.reset_index(drop=True))
    assert describe(corpus) == (
        "Read the data frame: 2 dialogues, 3 utterances, 2 acts, 1 unlabelled; "
        "columns dialogue=Call, text=Utterance, act=label."
    )


def test_without_dialogue_ids(save):
    talk = load(save("a.csv", "speaker,text\nA,hi\nB,ho\n"))
    assert "1 dialogue," in describe(talk) and "one conversation" in describe(talk)
    alone = load(save("a.csv", "dialogue,text\n,hi\n,ho\n"))
    assert "2 dialogues" in describe(alone) and "stands alone" in describe(alone)


def test_choosing_columns(save):
    assert load(save("a.csv", "message,text,label,act\na,b,c,d\n")).columns == {
        "text": "text",
        "act": "act",
    }
    assert list(load(save("a.csv", "text,predicted_act\na,b\n")).acts) == [""]
    for header in ("text,act,Act", "text,act,act", "text,DA,dialogue_act"):
        with pytest.raises(UserError, match="several columns.*`act_column`"):
            load(save("a.csv", f"{header}\na,b,c\n"))
    script = save("a.csv", "Character,Dialogue,Mood\nJo,Hello,glad\n")
    corpus = load(script, ReadOptions(text_column="dialogue", act_column="Mood"))
    assert corpus.columns == {"speaker": "Character", "text": "Dialogue", "act": "Mood"}
    with pytest.raises(UserError, match="no column 'nope'"):
        load(script, ReadOptions(text_column="dialogue", act_column="nope"))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["ask", " ask\xa0", "Ask", "ASK", "ask"], {"ask"}),
        (["open  question", "Open Question", "Open question."] * 9, {"open question"}),
        (["b", "B", "sd", "qy"] * 9, {"b", "B", "sd", "qy"}),
        (["b"] * 30 + ["B", "sd"], {"b", "sd"}),
        (["b", "B", "sd", "SD", "qy", "QY"] * 9, {"b", "sd", "qy"}),
        (["1.0", "1", "2.0", "007"], {"1", "2", "007"}),
        (["1.0", "1.1", "1.10"], {"1.0", "1.1", "1.10"}),
    ],
)
def test_spellings_of_an_act(typed, expected):
    assert set(load(pd.DataFrame({"text": "hi", "act": typed})).acts) == expected


def test_a_known_tag_set_settles_case():
    frame = pd.DataFrame({"text": "hi", "act": ["b", "B", "ask"]})
    assert list(load(frame, ReadOptions(acts=("b", "B", "Ask"))).acts) == ["b", "B", "Ask"]
    known = ["Ask", "qy", "QY", "1"]
    typed = [" ask ", "QY", "1.0", " ", "new"]
    assert [resolve_act(act, known) for act in typed] == ["Ask", "QY", "1", "", None]
    with pytest.raises(UserError, match="could be any of"):
        resolve_act("Qy", known)


def test_a_folder_keeps_its_files_dialogues_apart(tmp_path, save, rows):
    save("calls/day10.csv", "Conversation,Utterance,Label\n1,c,x\n")
    save("calls/day2.tsv", "dialogue\ttext\n1\ta\n2\tb\n")
    save("calls/more/jo.txt", "Jo: d\nAl: e\n")
    for clutter in ("README.txt", ".hidden.csv", "~$lock.xlsx", "photo.png"):
        save(f"calls/{clutter}", "clutter")
    corpus = load(tmp_path / "calls")
    assert rows(corpus) == [
        ("day2.tsv:1", "", "a", ""),
        ("day2.tsv:2", "", "b", ""),
        ("day10.csv:1", "", "c", "x"),
        ("more/jo.txt", "Jo", "d", ""),
        ("more/jo.txt", "Al", "e", ""),
    ]
    write_table(corpus.table, tmp_path / "all.csv")
    assert rows(load(tmp_path / "all.csv")) == rows(corpus)


def test_chats(save, rows):
    parts = [{"type": "text", "text": "See"}, {"type": "image"}, {"type": "text", "text": "this"}]
    content = json_lines(
        {
            "id": 7,
            "label": "happy",
            "messages": [{"role": "user", "content": parts, "act": "show"}],
        },
        {"messages": [{"role": "user", "content": "hm \ud83d"}, {"role": "bot", "content": None}]},
    )
    assert rows(load(save("a.jsonl", content))) == [
        ("7", "user", "See this", "show"),
        ("chat 2", "user", "hm \ufffd", ""),
        ("chat 2", "bot", "", ""),
    ]
    unlabelled = {"label": "happy", "conversations": [{"from": "human", "value": "hi"}]}
    assert rows(load(save("a.json", json.dumps([unlabelled], indent=2)))) == [
        ("chat 1", "human", "hi", "")
    ]
    lists = json_lines({"dialog": ["hi", "ho"], "act": [1, 2.0]})
    assert list(load(save("a.jsonl", lists)).acts) == ["1", "2"]


def test_transcripts(save):
    content = """Interview 4
Date: 3 May

[00:01] Dr. Ana Ruiz: Come at 10:30: see https://example.org
and the thing is: bring it
at 11:45 or so

agent (00:07): Fine, thanks
Agent:
Bye
"""
    corpus = load(save("a.txt", content))
    assert list(corpus.utterances.speaker) == ["Dr. Ana Ruiz", "agent", "agent"]
    assert list(corpus.utterances.text) == [
        "Come at 10:30: see https://example.org and the thing is: bring it at 11:45 or so",
        "Fine, thanks",
        "Bye",
    ]
    assert "skipped 2 lines" in describe(corpus)
    assert len(load(save("a.txt", "hello\nnote: this\nhow are you\nfine\n"))) == 4
    assert list(load(save("a.txt", "text\tact\nA: hi\tx\n", "utf-16")).acts) == ["x"]


def test_workbooks(tmp_path, rows):
    table = [["My calls"], [], ["dialogue", "text", "act"], [1, "007", 1], [1.0, "=)", 1.0], [2, 5]]
    path = workbook(tmp_path / "a.xlsx", notes=[["read me"]], calls=table)
    assert rows(load(path)) == [("1", "", "007", "1"), ("1", "", "=)", "1"), ("2", "", "5", "")]
    workbook(path, may=table, june=table[:4])
    with pytest.raises(UserError, match="several sheets.*`sheet`"):
        load(path)
    assert len(load(path, ReadOptions(sheet="June"))) == 1


def test_a_zip_bomb_is_refused(tmp_path):
    path = workbook(tmp_path / "a.xlsx", calls=[["text"], ["hi"]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 30_000_000)
    with pytest.raises(UserError, match="unpacks to"):
        load(path)
