import pytest

from activedac.errors import UserError
from activedac.project.codebook import read_codebook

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
    acts = [(a.name, a.description, a.examples) for a in read(tmp_path, name, content)]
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
