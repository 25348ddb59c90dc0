import csv
import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from activedac.errors import UserError
from activedac.readers import limits, load
from activedac.readers.decoding import decode

HEADER = ("dialogue", "speaker", "text", "act")
ROWS = [
    ("d1", "Ana", "¿Qué tal, señor?", "ask"),
    ("d1", "Luc", 'Ça va; "très" bien, 5 €', "answer"),
    ("d1", "Ana", "NA", "na"),
    ("d2", "Luc", "null", ""),
    ("d2", "Ana", "007", "answer"),
    ("d2", "Luc", "Hi Ana,\nthanks", "thank"),
    ("d2", "Ana", "", "ask"),
]


def as_csv(table=(HEADER, *ROWS), **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **{"lineterminator": "\n", **dialect}).writerows(table)
    return buffer.getvalue()


FORMS = {
    "clean": as_csv(),
    "semicolons": as_csv(delimiter=";", lineterminator="\r\n"),
    "tabs": as_csv(delimiter="\t"),
    "bars": as_csv(delimiter="|"),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL),
    "title": "Transcript\nSaved by Ana, in May, for the team, as agreed, at last\n\n" + as_csv(),
    "separator line": "sep=;\n" + as_csv(delimiter=";"),
    "empty rows": as_csv([(), HEADER, ("",) * 4, *ROWS[:2], (), (" ",), *ROWS[2:], ()]),
    "interleaved": as_csv([HEADER, *(ROWS[i] for i in (0, 3, 1, 4, 5, 2, 6))]),
    "synonyms": as_csv([("Dialogue_ID", " ROLE", "Utterance ", "Dialogue Act"), *ROWS]),
    "ids on first rows": as_csv(
        [HEADER, *((r[0] * (i in (0, 3)), *r[1:]) for i, r in enumerate(ROWS))]
    ),
    "pasted together": as_csv([HEADER, *ROWS[:3], HEADER, *ROWS[3:]]),
    "footer": as_csv() + "Total: 7\n",
    "spare columns": as_csv([("", *row, "") for row in (HEADER, *ROWS)]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_reads_as_the_clean_file(form, encoding, save, rows):
    assert rows(load(save("calls.csv", FORMS[form], encoding))) == ROWS


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_never_misread(text, encoding):
    assert decode(f"a{text}".encode(encoding), "file") == f"a{text}"


@pytest.mark.parametrize("text", ["Sí", "¿Él?", "à", "où ça", "“œuf” €", "¡Año!", "é ; °"])
def test_short_western_texts(text):
    assert decode(text.encode("cp1252"), "file") == decode(text.encode(), "file") == text


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_stray_quotes_never_swallow_rows(separator, save, rows):
    generator = random.Random(0)
    texts = ['"so I said', 'enough"', 'a 5" nail', '"no" she said', "plain", "plain too"]
    for _ in range(100):
        table = [
            ("d1", "A", generator.choice(texts), generator.choice(["sd", ""])) for _ in range(6)
        ]
        content = "\n".join(separator.join(row) for row in (HEADER, *table))
        assert rows(load(save("calls.csv", content))) == table


def test_a_stray_quote_leaves_later_quoting_alone(save, rows):
    content = as_csv([HEADER]) + 'd0,Ana,"oh,ask\nd0,Luc,ah,ask\n' + as_csv(ROWS[5:])
    assert rows(load(save("a.csv", content))) == [
        ("d0", "Ana", '"oh', "ask"),
        ("d0", "Luc", "ah", "ask"),
        *ROWS[5:],
    ]


@pytest.mark.parametrize("text", ["Hi Jo,\nthanks", "It is 1,000\nor so", "a, b\nc, d\n\ne, f"])
def test_line_breaks_in_a_narrow_table_are_text(text, save):
    for table in ([("text", "act"), (text, "x")], [("act", "text"), ("x", text)]):
        assert list(load(save("a.csv", as_csv(table))).utterances.text) == [text]


@pytest.mark.parametrize("title", ["", "Calls, May\n", "sep=,\n"])
def test_one_column_whose_texts_hold_separators(title, save):
    path = save("a.csv", title + 'text\nwell, yes; no\n"so, then"\n1,2,\n"open\nmessage\n')
    assert list(load(path).utterances.text) == [
        "well, yes; no",
        "so, then",
        "1,2,",
        '"open',
        "message",
    ]


def test_a_title_that_could_be_a_column_name(save):
    assert list(load(save("a.csv", "Transcript\nid,text\n1,hello\n")).utterances.text) == ["hello"]


def test_unquoted_commas_are_mended_or_refused(save, rows):
    header = as_csv([HEADER])
    assert rows(load(save("a.csv", header + "d,A,well, yes, sure,\n"))) == [
        ("d", "A", "well, yes, sure", "")
    ]
    with pytest.raises(UserError, match="line 3, has 5 cells but the header has 4"):
        load(save("a.csv", header + "d,A,hi,x\nd,A,well,yes,agree\n"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "text,act\n", "no utterances"),
        ("a.csv", "text,act\n,x\n", "'text' of a.csv is empty"),
        ("a.csv", "who;said\nA;message\n", "no column 'text'.*'who', 'said'"),
        ("a.csv", bytes(range(1, 256)), "not text"),
        ("a.csv", "text\nhi".encode("utf-16-le"), "byte order mark"),
        ("a.xls", "x", "Save it as CSV"),
        ("a.xlsx", "text\nhi", "no XLSX workbook"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2"),
        ("a.jsonl", "[" * 100_000, "not valid JSON"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_bad_files_name_the_cause(name, content, message, save):
    with pytest.raises(UserError, match=message):
        load(save(name, content))


@pytest.mark.parametrize(
    ("limit", "unit"), [("ROWS", "rows"), ("BYTES", "bytes"), ("CELLS", "cells")]
)
def test_limits(limit, unit, save, monkeypatch):
    monkeypatch.setattr(limits, f"MAX_{limit}", 5)
    with pytest.raises(UserError, match=f"limit of 5 {unit}"):
        load(save("a.csv", as_csv()))
