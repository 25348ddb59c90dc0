"""The contract of every format: each text is in a row, or is counted, or stops the read."""

import json
import re

import docx
import openpyxl
import pandas as pd
import pytest

from activedac.errors import UserError
from activedac.readers import ReadOptions, describe, formats, load
from activedac.readers.formats import transcript

NAMES = ["Ana", "Jo", "Ana", "Jo"]
TEXTS = ["Is it open?", "Okay.", "Okay.", "Until six: come by."]
SAID = list(zip(NAMES, TEXTS, strict=True))
ASIDE = "Check this later"
TURNS = [{"speaker": name, "text": text} for name, text in SAID]
TIERS = [*SAID, ("comments", ASIDE)]  # a tier for each, one second after another


def lines(layout):
    return "".join(layout.format(n=n, m=n + 1, name=s, text=t) for n, (s, t) in enumerate(SAID))


def textgrid():
    tiers = [f'"IntervalTier" "{s} {n}" 0 9 1 {n} {n + 1} "{t}"' for n, (s, t) in enumerate(TIERS)]
    return 'File type = "ooTextFile"\nObject class = "TextGrid"\n0 9 5\n' + "\n".join(tiers)


def eaf():
    slots = [f'<TIME_SLOT TIME_SLOT_ID="{n}" TIME_VALUE="{n}000"/>' for n in range(6)]
    tiers = [
        f'<TIER TIER_ID="{s} {n}"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="{n}" '
        f'TIME_SLOT_REF1="{n}" TIME_SLOT_REF2="{n + 1}"><ANNOTATION_VALUE>{t}</ANNOTATION_VALUE>'
        "</ALIGNABLE_ANNOTATION></ANNOTATION></TIER>"
        for n, (s, t) in enumerate(TIERS)
    ]
    return f"<ANNOTATION_DOCUMENT>{''.join(slots + tiers)}</ANNOTATION_DOCUMENT>"


def workbook(path):
    book = openpyxl.Workbook()
    for row in [[ASIDE], ["speaker", "text"], *SAID]:
        book.active.append(row)
    book.save(path)


def document(path):
    made = docx.Document()
    made.add_paragraph(ASIDE + "\n" + lines("{name}: {text}\n"))
    made.save(path)


def parquet(path):
    pytest.importorskip("pyarrow")
    pd.DataFrame([{"turns": TURNS, "about": {"text": ASIDE}}]).to_parquet(path)


# By module: a file's name, and its content or a function that writes it.
FILES = {
    "workbook": ("a.xlsx", workbook),
    "word": ("a.docx", document),
    "parquet": ("a.parquet", parquet),
    "json_file": ("a.json", json.dumps({"turns": TURNS, "about": {"text": ASIDE}})),
    "subtitles": (
        "a.vtt",
        "WEBVTT\n\n" + lines("00:0{n}.000 --> 00:0{m}.000\n<v {name}>{text}\n\n") + ASIDE,
    ),
    "textgrid": ("a.TextGrid", textgrid()),
    "elan": ("a.eaf", eaf()),
    "whisper": ("a.tsv", "start\tend\ttext\n" + lines("{n}000\t{m}000\t{text}\n") + ASIDE),
    "delimited": ("a.csv", f"{ASIDE}\nspeaker,text\n" + lines("{name},{text}\n")),
    "whatsapp": ("a.txt", f"{ASIDE}\n" + lines("5/3/24, 14:0{n} - {name}: {text}\n")),
    "bars": ("a.txt", f"{ASIDE}\n" + lines("{name}|{text}|x\n")),
    "transcript": ("a.txt", f"{ASIDE}\n" + lines("{name}: {text}\n")),
}


@pytest.mark.parametrize(
    "module",
    [f.read.__module__.split(".")[-1] for f in formats.BINARY_FORMATS + formats.TEXT_FORMATS],
)
def test_every_text_is_accounted_for(module, tmp_path):
    name, content = FILES[module]
    path = tmp_path / name
    content(path) if callable(content) else path.write_text(content)
    try:
        corpus = load(path)
    except UserError as error:
        assert module == "subtitles" and "line 15" in str(error)
        return
    assert list(corpus.utterances.text[:4]) == TEXTS
    is_in_a_row = any(ASIDE in str(cell) for cell in corpus.table.to_numpy().ravel())
    assert re.findall(r"skipped (\d+)", describe(corpus)) == ([] if is_in_a_row else ["1"])


@pytest.mark.parametrize(("kept", "outcome"), [([0, 1, 3], "skipped 1 text"), ([0], "leave out 3")])
def test_a_reader_that_loses_texts_is_found_out(kept, outcome, save, monkeypatch):
    whole = transcript.conversation
    monkeypatch.setattr(
        transcript, "conversation", lambda turns, texts: whole([turns[n] for n in kept], texts)
    )
    try:
        said = describe(load(save("a.txt", lines("{name}: {text}\n"))))
    except UserError as error:
        said = str(error)
    assert outcome in said


def test_json_with_most_texts_outside_its_turns_stops_the_read(save):
    others = [{"text": f"Page {word}"} for word in ("one", "two", "three")]
    path = save("a.json", json.dumps({"messages": TURNS[:2], "pages": others}))
    with pytest.raises(UserError, match="leave out 3 texts, such as 'Page one'"):
        load(path)
    assert "skipped 3 texts" in describe(load(path, ReadOptions(text_column="text")))
