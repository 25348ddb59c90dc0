import json

import pandas as pd
import pytest
from click.testing import CliRunner

from activedac.cli.commands.status import command
from activedac.errors import UserError
from activedac.project import Project

HOSTILE = "<img src=x>[bold]質問"


@pytest.fixture
def project(tmp_path):
    turns = [("agent", "Is it {}?"), ("caller", "Yes, {}.")]
    data = pd.DataFrame(
        {"dialogue": call, "speaker": speaker, "text": text.format(call)}
        for call in range(20)
        for speaker, text in turns
    )
    with Project.create(tmp_path / "calls.project", data, [HOSTILE, "answer", "unused"]) as project:
        yield project


def status(project, *options):
    arguments = [str(project.path), *map(str, options)]
    return CliRunner().invoke(command, arguments, catch_exceptions=False).output


def label(project):
    rows = [hit.row for hit in project.search().hits]
    for place, row in enumerate(rows[:20]):
        project.answer(row, [HOSTILE, "answer"][place % 2], "ann")
    for row, act in zip(rows, [HOSTILE, "answer", "answer", "answer"], strict=False):
        project.answer(row, act, "<b>bo")
    project.skip(rows[30], "ann")


def test_status_prints_and_writes_the_figures(project, tmp_path):
    label(project)
    printed = status(project, "--out", tmp_path / "out")
    for part in ("20 of 40 utterances labelled, 1 skipped", "alpha is 0.53, on 4", HOSTILE):
        assert part in printed
    found = json.loads((tmp_path / "out/status.json").read_text())
    assert (found["labelled"], found["skipped"]) == (20, 1)
    assert found["acts"] == {HOSTILE: 10, "answer": 10, "unused": 0}
    assert {name: it["answers"] for name, it in found["annotators"].items()} == {
        "ann": 20,
        "<b>bo": 4,
    }
    assert found["alpha"] == pytest.approx(8 / 15)
    assert found["shares"] == pytest.approx({HOSTILE: 0.5, "answer": 0.5, "unused": 0}, abs=0.03)


def test_the_report_has_every_part_and_keeps_names_as_text(project, tmp_path):
    label(project)
    status(project, "--out", tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    for part in ("Confused with", "speaker role", "caller", "follows which", "model is weak"):
        assert part in page
    assert "&lt;img src=x&gt;[bold]質問" in page
    assert "<img" not in page
    assert "<b>bo" not in page


def test_a_project_with_no_answer(project, tmp_path):
    assert "0 of 40 utterances labelled" in status(project, "--out", tmp_path)
    found = json.loads((tmp_path / "status.json").read_text())
    assert (found["annotators"], found["alpha"], found["shares"]) == ({}, None, {})
    assert "no label yet" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_it_replaces_only_its_own_files(project, tmp_path):
    for _ in range(2):
        status(project, "--out", tmp_path)
    (tmp_path / "status.json").unlink()
    (tmp_path / "report.html").write_text("my notes")
    with pytest.raises(UserError, match=r"report\.html exists"):
        status(project, "--out", tmp_path)
    assert not (tmp_path / "status.json").exists()
    status(project, "--out", tmp_path, "--force")
    assert "Status of" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_open_work_is_counted_and_a_changed_answer_does_not_raise_alpha(project):
    project.configure(overlap=0.1)
    for row in range(40):
        project.answer(row, [HOSTILE, "answer"][row % 2], "ann")
    for row, act in [(0, HOSTILE), (1, "answer"), (2, "answer"), (3, HOSTILE)]:
        project.answer(row, act, "bo")
    alpha, printed = project.status().alpha, " ".join(status(project).split())
    assert "2 open disputes and 4 second opinions" in printed and "0.667" in printed
    assert "Nothing is left" not in printed + project.summary()
    project.answer(2, HOSTILE, "bo")
    changed = project.status().to_dict()
    assert (changed["alpha"], changed["disputed"]) == (alpha, 1)


def test_shares_are_printed_with_what_would_mend_their_intervals(project):
    label(project)
    printed = " ".join(status(project).split())
    assert "25.0% to 75.0%" in printed and "--audit" in printed
