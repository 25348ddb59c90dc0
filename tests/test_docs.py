"""The examples in the README and the docs run as written."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

import activedac
from activedac.cli import build_app, main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("corpora/*.md"))]
# These need a download or the reader's own columns.
NOT_HERE = re.compile(r"switchboard|dihana|mrda|emotyda|meld|--encoder|--host")
BLOCK = re.compile(r"(?:^Save this as `(\S+)`:\n\n)?^```(\w+)\n(.*?)^```", re.M | re.S)


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def runnable(kind, code):
    """Each Python block, and each of our commands."""
    if kind == "python":
        return [] if NOT_HERE.search(code) else [code]
    lines = code.replace("\\\n", "").splitlines() if kind == "sh" else []
    return [line for line in lines if line.startswith("activedac ") and not NOT_HERE.search(line)]


def run_command(line):
    name, *arguments = shlex.split(line, comments=True)[1:]
    if name == "label" and "--data" not in arguments:
        with activedac.Project.open(arguments[0], arguments[-1]) as project:
            for item in project.next_items(10):
                project.answer(item, "question" if "?" in item.text else "answer")
        return
    if name == "import":
        sheet = pd.read_excel(arguments[1])
        acts = sheet["text"].map(lambda text: "question" if "?" in text else "greeting")
        sheet.assign(act=acts).to_excel(arguments[1], index=False)
    with pytest.raises(SystemExit) as finished:
        main(["init" if name == "label" else name, *arguments])
    assert finished.value.code == 0, line


WITH_EXAMPLES = [p for p in PAGES if any(runnable(*block[1:]) for block in blocks(p))]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples_run(page, demo_corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    calls, later = demo_corpus.table[:200], demo_corpus.table[200:300]
    calls = calls.assign(mood=calls["speaker"], stars=calls.index % 5, pitch=1, emb_1=calls.index)
    calls.assign(act=calls["act"].where(calls.index < 150)).to_csv("calls.csv", index=False)
    for name in ("new-calls.csv", "test.csv"):
        later.to_csv(name, index=False)
    later.to_excel("new-calls.xlsx", index=False)
    variables = {}
    for file, kind, code in blocks(page):
        if file:
            Path(file).parent.mkdir(exist_ok=True)
            Path(file).write_text(code, encoding="utf-8")
        for example in runnable(kind, code):
            exec(example, variables) if kind == "python" else run_command(example)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_manual_names_every_option_and_public_name():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    commands = build_app().commands.values()
    names = (max(p.secondary_opts or p.opts, key=len) for c in commands for p in c.params)
    options = {name for name in names if name.startswith("-")}
    assert [option for option in sorted(options) if option not in manual] == []
    api = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in activedac.__all__ if f"`{name}" not in api] == []
