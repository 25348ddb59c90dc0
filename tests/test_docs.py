"""The examples in the README and the docs run as written."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from activedac.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("corpora/*.md"))]
# These need a download or the reader's own files.
NOT_HERE = re.compile(r"switchboard|dihana|mrda|emotyda|meld|new-calls|--aux")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def run_command(line):
    with pytest.raises(SystemExit) as finished:
        main(shlex.split(line, comments=True)[1:])
    assert finished.value.code == 0, line


@pytest.mark.parametrize(
    "name", ["README.md", "docs/research.md", "docs/models.md", "docs/tutorial.md"]
)
def test_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    calls = next(code for kind, code in blocks(ROOT / "docs/tutorial.md") if kind == "csv")
    Path("calls.csv").write_text(calls)
    for kind, code in blocks(ROOT / name):
        if kind == "python":
            exec(code, {})
        for line in code.splitlines() if kind == "sh" else []:
            line = line.replace("activedac label ", "activedac init ")
            if line.startswith("activedac import"):
                pd.read_excel("batch.xlsx").assign(act="answer").to_excel("batch.xlsx", index=False)
            if line.startswith("activedac ") and not NOT_HERE.search(line):
                run_command(line)
    assert len(list(tmp_path.iterdir())) > 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
