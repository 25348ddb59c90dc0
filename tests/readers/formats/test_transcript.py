import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from activedac.errors import UserError
from activedac.readers import describe, load

NAMES = ["Ruiz, Ana (Sales)", "李明"]
SAID = [
    (NAMES[0], "Good morning."),
    (NAMES[1], "Hi. Can we meet at 10:30"),
    (NAMES[0], "Yes"),
    (NAMES[1], "One thing: bring it."),
]
STARTS = ["3", "7", "65", "70"]


def written(layout, above="", below=""):
    turns = (
        layout.format(name=name, text=text, m=int(start) // 60, s=int(start) % 60)
        for (name, text), start in zip(SAID, STARTS, strict=True)
    )
    return above + "".join(turns) + below


TEAMS_TITLE = "Weekly call-20240503_140012-Meeting Recording\nMay 3, 2024, 2:00PM\n1m 12s\n\n"
OTTER_TITLE = "Call\nFri, 5/3 2:00PM • 1:12\nSUMMARY KEYWORDS\nmeet, bring\nSPEAKERS\nAna\n"
LAYOUTS = {
    "teams": written(
        "\n{name}   {m}:{s:02}\n{text}\n",
        TEAMS_TITLE + "Ana started transcription\n",
        "\nAna stopped transcription",
    ),
    "teams in german": written("{name}   {m}:{s:02}\n{text}\n", "3. Mai 2024, 14:00\n"),
    "older teams": written("0:{m}:{s}.0 --> 0:2:0.0\n{name}\n{text}\n\n"),
    "otter": written(
        "{name}  {m}:{s:02}  \n{text}\n\n", OTTER_TITLE, "Transcribed by https://otter.ai\n"
    ),
    "one space": written("{name} {m:02}:{s:02}\n{text}\n\n"),
    "zoom captions": written("[{name}] 00:{m:02}:{s:02}\n{text}\n\n"),
    "zoom chat": written("00:{m:02}:{s:02} From {name} to Everyone:\n\t{text}\n"),
    "zoom cloud chat": written("00:{m:02}:{s:02}\t{name}:\t{text}\n"),
    "word": written("00:{m:02}:{s:02} {name}\n{text}\n", "Audio file\ncall.mp3\nTranscript\n"),
    "name above time": written("{name}\n{m}:{s:02}\n{text}\n"),
    "time above label": written("00:{m:02}:{s:02}\n\n{name}: {text}\n"),
    "time after name": written("{name} ({m:02}:{s:02}):\n{text}\n\n"),
    "time before name": written("[{m:02}:{s:02}] {name}: {text}\n"),
    "whisperx console": written("[{m:02}:{s:02}.000 --> 02:00.000]  [{name}]: {text}\n"),
}


def document(path, paragraphs=(), table=()):
    made = docx.Document()
    for text in paragraphs:
        made.add_paragraph(text)
    if table:
        cells = made.add_table(len(table), len(table[0]))._cells
        for cell, text in zip(cells, (text for row in table for text in row), strict=True):
            cell.text = text
    made.save(path)
    return path


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, save, said):
    corpus = load(save("a.txt", LAYOUTS[layout]))
    assert said(corpus) == SAID
    assert list(corpus.table["start"]) == STARTS
    assert len(set(corpus.utterances.dialogue)) == 1


@pytest.mark.parametrize("layout", ["teams", "older teams", "otter"])
def test_word_documents(layout, tmp_path, said):
    assert said(load(document(tmp_path / "a.docx", LAYOUTS[layout].split("\n\n")))) == SAID


@pytest.mark.parametrize("header", [[], [("Speaker", "Text")]])
def test_a_table_in_a_word_document(header, tmp_path, said):
    assert said(load(document(tmp_path / "a.docx", ["My call"], header + SAID))) == SAID


def test_entities_in_a_word_document_are_refused(tmp_path):
    plain = document(tmp_path / "plain.docx", ["A: hi"])
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(tmp_path / "a.docx", "w") as new:
        for name in old.namelist():
            declared = b'<!DOCTYPE d [<!ENTITY a "ha">]><w:document'
            new.writestr(name, old.read(name).replace(b"<w:document", declared))
    with pytest.raises(UserError, match="XML entities"):
        load(tmp_path / "a.docx")


@pytest.mark.parametrize(
    "name",
    ["सीता", "Desk, Front", "jo@example.com", "Guest 2 [External]", "أحمد علي", "+44 20 7946 0001"]
    + [
        "Ana van der Berg",
        "María de los Ángeles García López",
        "Jo Lee (she/her)",
        "Jo Lee | Acme sales",
        "MZ",
        "BM",
    ],
)
def test_names(name, save, said):
    corpus = load(save("a.txt", f"{name}: Hello.\nAgent: Hi.\n"))
    assert said(corpus) == [(name, "Hello."), ("Agent", "Hi.")]


def test_a_line_with_no_speaker_goes_on_with_the_turn_above(save, said):
    content = """Interview 4
Date: 3 May

[00:01] Dr. Ana Ruiz: Come at 10:30: see https://example.org
and the thing is: bring it
11:45 or so

agent (00:07): Fine, thanks
Agent:
Bye
"""
    corpus = load(save("a.txt", content))
    assert said(corpus) == [
        (
            "Dr. Ana Ruiz",
            "Come at 10:30: see https://example.org and the thing is: bring it 11:45 or so",
        ),
        ("agent", "Fine, thanks"),
        ("agent", "Bye"),
    ]
    assert "skipped 2 lines" in describe(corpus)


@pytest.mark.parametrize("layout", ["[00:0{}.000 --> 00:09.000]  {}\n", "0:0{}  \n{}\n\n"])
def test_times_with_no_speakers_are_one_conversation(layout, save, rows):
    texts = ["Hello there", "Yes", "Fine"]
    corpus = load(save("a.txt", "".join(layout.format(*turn) for turn in enumerate(texts))))
    assert rows(corpus) == [("1", "", text, "") for text in texts]


@pytest.mark.parametrize("odd", ["note: this", "Meet Tom 10:30", "a | b", "10:30"])
def test_a_list_of_utterances_is_no_transcript(odd, save):
    lines = ["hello", odd, "how are you", "fine"]
    assert list(load(save("a.txt", "\n".join(lines))).utterances.text) == lines


def test_a_table_saved_as_text(save):
    assert list(load(save("a.txt", "text\tact\nA: hi\tx\n", "utf-16")).acts) == ["x"]


@pytest.mark.parametrize(
    "layout", ["2024-05-03 10:00:0{} {}: {}\n", "{1} (3/5/24, 10:0{0}): {2}\n"]
)
def test_a_chat_log_with_dates(layout, save, said):
    turns = "".join(layout.format(n, *turn) for n, turn in enumerate(SAID))
    assert said(load(save("a.txt", "03/05/2024 10:00 - Weekly call\n" + turns))) == SAID


@pytest.mark.parametrize(("title", "bar"), [("", "|"), ("My call\n", "|"), ("", "\t")])
def test_lines_with_bars(title, bar, save, rows):
    content = title + 'A|"so, what: now?|Q|qw\nB|okay|S|b\n\nA|the text||\n'.replace("|", bar)
    assert rows(load(save("a.txt", content))) == [
        ("1", "A", '"so, what: now?', "Q"),
        ("1", "B", "okay", "S"),
        ("1", "A", "the text", ""),
    ]


def test_lines_with_bars_that_do_not_fit(save):
    with pytest.raises(UserError, match="line 3, has 4 fields"):
        load(save("a.txt", "A|so then|Q\nB|yes sure|S\nB|this | that|S\n"))
    with pytest.raises(UserError, match="Add a first line"):
        load(save("a.txt", "".join(f"{n}|hello there|greet\n" for n in range(9))))


def test_whispers_tsv(save, rows):
    corpus = load(save("a.tsv", 'start\tend\ttext\n0\t1500\t"Hi, he\n1500\t3000\tsaid."\n'))
    assert rows(corpus) == [("1", "", '"Hi, he', ""), ("1", "", 'said."', "")]
    assert list(corpus.table["end"]) == ["1.5", "3"]
    in_seconds = load(save("a.tsv", "start\tend\ttext\n0\t2\tHi\n2\t3\tBye\n"))
    assert list(in_seconds.table["end"]) == ["2", "3"]
    assert set(in_seconds.utterances.dialogue) == {"1"}


@pytest.mark.parametrize(
    "last", ["Ana needs the transcript by Friday.", "Jo stopped transcription"]
)
def test_a_last_line_is_not_taken_for_a_notice(last, save):
    content = f"Ana: Hi.\nJo: Hello.\nAna: Good.\nJo: Two things.\nWe are late.\n{last}\n"
    assert load(save("a.txt", content)).utterances.text[-1].endswith(last)


@pytest.mark.parametrize(
    "lines",
    [
        [
            "Note: we are closed.",
            "When?",
            "By card?",
            "Question: do you deliver?",
            "Thanks.",
            "Bye.",
        ],
        ["Nota: cerrado.", "¿Cuándo?", "Nota: con tarjeta.", "Gracias."],
        ["Ferry: late again.", "Why?", "Is it the wind?", "Price: nine euros.", "Fine.", "Bye."],
        ["Ferry: late.", "What time?", "Price: nine.", "Thanks."],
        ["Hinweis: geschlossen.", "Achtung: nass."],
    ],
)
def test_a_few_colons_make_no_speakers(lines, save, said):
    assert said(load(save("a.txt", "\n".join(lines)))) == [("", line) for line in lines]


def test_a_note_in_a_transcript_is_no_speaker(save, said):
    corpus = load(save("a.txt", "Ana: Hi.\nNote: it is late.\nJo: Ho.\nLi: Hey.\nAna: So.\n"))
    assert list(corpus.utterances.speaker) == ["Ana", "Jo", "Li", "Ana"]
    assert corpus.utterances.text[0] == "Hi. Note: it is late."


@pytest.mark.parametrize("pair", [("Question", "Answer"), ("Interviewer", "Subject")])
def test_a_heading_with_one_side_of_the_talk_is_a_speaker(pair, save):
    content = "".join(f"{name}: Well.\n" for name in pair * 2)
    assert tuple(load(save("a.txt", content)).utterances.speaker) == pair * 2


def test_plain_lines_are_one_dialogue_alone_and_in_a_folder(save):
    path = save("all/a.txt", "Good morning.\nIt is down.\nNo.\n")
    for data in (path, path.parent):
        assert len(set(load(data).utterances.dialogue)) == 1


@pytest.mark.parametrize("header", ["@UTF8\n@Begin\n", ""])
def test_chat_transcripts_are_refused_by_name(header, save):
    with pytest.raises(UserError, match="CHAT"):
        load(save("a.txt", header + "*MOT:\twhere ?\n%mor:\tpro|where ?\n*CHI:\tthere .\n"))


def test_a_text_box_is_counted_and_joins_no_turn(tmp_path, said):
    made = docx.Document()
    made.add_paragraph("Ana: How much?")
    box = "<w:txbxContent><w:p><w:r><w:t>Check this</w:t></w:r></w:p></w:txbxContent>"
    mc = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    drawing = f"<mc:AlternateContent {mc} {nsdecls('w')}>{both}</mc:AlternateContent>"
    made.add_paragraph("Jo: Nine euros.").runs[0].element.append(parse_xml(drawing))
    made.add_comment(made.paragraphs[0].runs, "Too quiet")
    made.save(tmp_path / "a.docx")
    corpus = load(tmp_path / "a.docx")
    assert said(corpus) == [("Ana", "How much?"), ("Jo", "Nine euros.")]
    assert "skipped 1 note in text boxes; skipped 1 comment" in describe(corpus)


def test_merged_cells_in_a_word_table(tmp_path):
    cells = [("Speaker", "Text"), ("A", "Hi."), ("", "Open?"), ("", "Hm."), ("B", "Yes.")]
    made = docx.Document(document(tmp_path / "a.docx", table=cells))
    made.tables[0].cell(1, 0).merge(made.tables[0].cell(2, 0))
    made.save(tmp_path / "a.docx")
    assert list(load(tmp_path / "a.docx").utterances.speaker) == ["A", "A", "", "B"]
