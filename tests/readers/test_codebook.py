import pytest

from activedac.errors import UserError
from activedac.readers.codebook_file import read_codebook
from activedac.scheme import Dimension

TABLE = "| Act | Description |\n|---|---|\n| `greeting` | Opens it |\n| thanks | Is kind, too |\n"


def read(folder, name, content):
    (folder / name).write_text(content)
    return read_codebook(folder / name)


@pytest.mark.parametrize(
    ("name", "content", "examples"),
    [
        ("a.txt", "1. greeting: Opens it\n2) thanks: Is kind, too\n", ()),
        ("a.md", f"## Acts\n\nUse one act for each utterance.\n\n{TABLE}\nThat is all.\n", ()),
        ("a.md", "## Acts\n- **greeting:** Opens it\n- **thanks**: Is kind, too\n", ()),
        ("a.txt", "greeting: Opens it\n  Example: Hi\nthanks: Is kind,\n  too\n", ("Hi",)),
        ("a.txt", "greeting\nDefinition: Opens it\nExamples: Hi\nthanks - Is kind, too", ("Hi",)),
    ],
)
def test_layouts(name, content, examples, tmp_path):
    acts = [(a.name, a.description, a.examples) for a in read(tmp_path, name, content).entries]
    assert acts == [("greeting", "Opens it", examples), ("thanks", "Is kind, too", ())]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Ana: Hi.\nJo: Hello.\nAna: Open today?\n"),
        ("a.txt", "A|hi there|greeting\nB|thanks|thanks\n"),
        ("a.csv", "speaker,text,act\nA,Hi.,greeting\nB,Thanks.,thanks\n"),
        ("a.csv", "said,act\nHi.,greeting\nHo.,greeting\n"),
        ("a.md", "# Notes\n\nWe label each utterance once.\n\n- greeting\n"),
        ("a.txt", "greeting: Opens it, also\nwhen it is late.\n"),
        ("a.txt", "social\n  greeting: Opens it\n"),
    ],
)
def test_other_files_are_refused_with_the_layout(name, content, tmp_path):
    with pytest.raises(UserError, match=r"is no codebook: .*\nWrite an act on each line"):
        read(tmp_path, name, content)


def test_deep_json_is_refused(tmp_path):
    with pytest.raises(UserError):
        read(tmp_path, "a.json", "[" * 200_000 + "]" * 200_000)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Dimension,Act,Speakers,Several\nact,ask,agent,no\n,tell,,\ntopic,ask,all,Yes\n"),
        (
            "a.md",
            "|dimension|act|speaker|several|\n|-|-|-|-|\n|act|ask|agent||\n|Act|tell|Agent||\n"
            "|topic|ask||yes|\n|topic|none||yes|",
        ),
        (
            "a.json",
            '[{"act": "ask", "speaker": ["agent"]}, {"act": "tell"},'
            ' {"act": "ask", "dimension": "topic", "several": true}]',
        ),
    ],
)
def test_dimensions(name, content, tmp_path):
    codebook = read(tmp_path, name, content)
    assert codebook.dimensions == (Dimension("act", ("agent",)), Dimension("topic", None, True))
    assert [codebook.acts_of(name) for name in ("act", "topic")] == [["ask", "tell"], ["ask"]]


def test_each_speakers_own_list_is_a_dimension(tmp_path):
    codebook = read(tmp_path, "a.csv", "act,speaker\npress,teacher\nclaim,student\nother,\n")
    assert codebook.dimensions[1] == Dimension("student_act", ("student",))
    assert codebook.acts_of("teacher_act") == ["press", "other"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("dimension,act,speaker\nmove,a,T\nmove,b,S\n", "are for different speakers"),
        ("act,several\na,yes\nb,no\n", "either yes or no"),
        ("act,several\na+b,yes\n", "in its name"),
        ("dimension,act\nstatus,open\n", "can't be called 'status'"),
    ],
)
def test_a_scheme_that_contradicts_itself_is_refused(content, message, tmp_path):
    with pytest.raises(UserError, match=message):
        read(tmp_path, "a.csv", content)
