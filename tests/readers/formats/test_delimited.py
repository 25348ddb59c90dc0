import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from activedac.errors import UserError
from activedac.readers import ReadOptions, describe, limits, load
from activedac.readers.decoding import decode

UNICODE = ["utf-8", "utf-8-sig", "utf-16"]
HEADER = ("dialogue", "speaker", "text", "act")
ROWS = [
    (
        "d1",
        "Ana",
        "¿Qué tal, señor? ¿A qué hora sale mañana el próximo tren de la estación?",
        "ask",
    ),
    ("d1", "Luc", 'Está bien; son "más" o menos, 5 €', "answer"),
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
    "code fence": f"```csv\n{as_csv()}```\n",
    "footer": as_csv() + "Total: 7\n",
    "spare columns": as_csv([("", *row, "") for row in (HEADER, *ROWS)]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_reads_as_the_clean_file(form, encoding, save, rows):
    options = ReadOptions(encoding="cp1252" if encoding == "cp1252" else None)
    assert rows(load(save("calls.csv", FORMS[form], encoding), options)) == ROWS


@pytest.mark.parametrize(
    ("content", "encoding", "shown"),
    [
        ("dialogue;speaker;text\n0;A;¿Cuándo sale?\n0;B;Well, no; never\n", "cp1252", "¿Cuándo"),
        (
            "text\n" + "Is there a green light on the front?\n" * 20 + "Dziękuję",
            "cp1250",
            "Dziękuję",
        ),
    ],
)
def test_an_unclear_encoding_shows_a_word_each_way(content, encoding, shown, save):
    with pytest.raises(UserError, match=f"(?s)'{shown}' in .*`encoding`"):
        load(save("a.csv", content, encoding))


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_a_long_western_file_opens_with_no_question(encoding, save, demo_corpus):
    texts = [text.replace("'", "’").replace('"', "") for text in demo_corpus.utterances.text[:500]]
    path = save("a.csv", as_csv([["text"], *([text] for text in texts)]), encoding)
    assert list(load(path).utterances.text) == texts


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"])), st.sampled_from(UNICODE))
def test_unicode_is_never_misread(text, encoding):
    assert decode(f"text\n{text}".encode(encoding), "file")[0] == f"text\n{text}"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("It’s £5 – “roughly”", "cp1252"),
        ("Können Sie mir bitte helfen? Grüße", "cp1252"),
        ("Добрый день, у вас есть тандем?", "cp1251"),
        ("Добрый день, у вас есть тандем?", "koi8-r"),
        ("Dzień dobry, proszę mi pomóc", "cp1250"),
        ("Καλημέρα σας, τι κάνετε;", "cp1253"),
        ("こんにちは、自転車を借りたいです", "shift_jis"),
        ("你好，请问有什么可以帮您", "gbk"),
    ],
)
def test_a_legacy_encoding_is_read_and_named(text, encoding, save):
    corpus = load(save("a.csv", as_csv([("speaker", "text"), ("A", text)]), encoding))
    assert list(corpus.utterances.text) == [text]
    assert "; encoding " in describe(corpus)


@pytest.mark.parametrize("content", ["text\nhello", "text\nolé", "\ufefftext\nhello"])
def test_utf8_is_not_named(content, save):
    assert "encoding" not in describe(load(save("a.csv", content)))


def test_control_characters_do_not_make_a_file_binary(save):
    assert load(save("a.csv", "text\n\x1b[1mé\x1b[0m")).utterances.text[0] == "\x1b[1mé\x1b[0m"


def test_the_encoding_can_be_given(save):
    path = save("a.csv", "text\nseñor", "cp850")
    assert list(load(path, ReadOptions(encoding="cp850")).utterances.text) == ["señor"]
    for name, message in [("utf-8", "not text in utf-8"), ("klingon", "no known encoding")]:
        with pytest.raises(UserError, match=message):
            load(path, ReadOptions(encoding=name))


@given(
    st.lists(st.text('ab,;"\n\t| ', min_size=1).map("x{}y".format), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_valid_csv_is_never_repaired(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "valid.csv"
    table = [("speaker", "text", "act"), *(("A", text, "x") for text in texts)]
    path.write_text(as_csv(table, delimiter=separator))
    assert list(load(path).utterances.text) == texts


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_quotes_are_text_in_a_file_that_quotes_nothing(separator, save, rows):
    table = [("d1", "A", text, "sd") for text in ['"so I said', '"no" she said', 'a 5" nail']]
    content = "\n".join(separator.join(row) for row in (HEADER, *table))
    assert rows(load(save("calls.csv", content))) == table


def test_a_stray_quote_among_quoted_cells_names_its_line(save):
    content = as_csv([HEADER, ROWS[5]]) + 'd0,Ana,"oh,ask\n' + as_csv(ROWS[:1])
    with pytest.raises(UserError, match="line 4, has a quote"):
        load(save("a.csv", content))


@pytest.mark.parametrize("text", ["Hi Jo,\nthanks", "It is 1,000\nor so", "a, b\nc, d\n\ne, f"])
def test_line_breaks_in_a_narrow_table_are_text(text, save):
    for table in ([("text", "act"), (text, "x")], [("act", "text"), ("x", text)]):
        assert list(load(save("a.csv", as_csv(table))).utterances.text) == [text]


@pytest.mark.parametrize("title", ["", "Calls, May\n", "sep=,\n"])
def test_one_column_whose_texts_hold_separators(title, save):
    path = save("a.csv", title + 'text\nwell, yes; no\n"so, then"\n1,2,\nmessage\n')
    assert list(load(path).utterances.text) == [
        "well, yes; no",
        "so, then",
        "1,2,",
        "message",
    ]


def test_a_title_that_could_be_a_column_name(save):
    assert list(load(save("a.csv", "Transcript\nid,text\n1,hello\n")).utterances.text) == ["hello"]


@pytest.mark.parametrize("row", ["d,A,well,yes,agree", "d,A,well, yes,"])
def test_an_unquoted_comma_names_its_line(row, save):
    with pytest.raises(UserError, match="line 3, has 5 cells but the header has 4"):
        load(save("a.csv", f"{as_csv([HEADER])}d,A,hi,x,,\n{row}\n"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "text,act\n", "no utterances"),
        ("a.csv", "text,act\n,x\n", "'text' of a.csv is empty"),
        ("a.csv", "who;said\nA;message\n", "no column 'text'.*'who', 'said'"),
        ("a.csv", bytes(range(1, 256)), "not text"),
        ("a.xls", "x", "reads no .xls files. Save it as XLSX"),
        ("a.cha", "@Begin", "reads no .cha files"),
        ("a.foo", "hello", "reads no .foo files"),
        ("a.docx", "hello", "no DOCX document"),
        ("a.vtt", "hello", "no WebVTT or SRT"),
        ("a.eaf", "<ANNOTATION_DOCUMENT>", "no ELAN file"),
        ("a.json", '{"speakers": 2}', "no column 'text'"),
        ("a.json", "[" * 600 + "]" * 600, "nested too deeply|no column"),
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


@pytest.mark.parametrize("separator", ",;")
def test_a_table_with_no_header_is_not_read_as_lines_of_text(save, separator):
    table = [("d1", "Ana", "Hi, Luc", "greet"), ("d1", "Luc", "Hi", "greet"), ROWS[1]]
    with pytest.raises(UserError, match="no column 'text'"):
        load(save("calls.txt", as_csv(table, delimiter=separator)))


@pytest.mark.parametrize("line", ["Well, yes, fine", "It was 1,000,000", "red,green"])
def test_lines_with_the_same_number_of_commas_can_still_be_text(save, line):
    assert load(save("lines.txt", f"{line}\n" * 3)).utterances.text.tolist() == [line] * 3
