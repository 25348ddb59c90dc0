"""The files of an evaluation: scores.json, acts.csv and report.html."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from activedac.files import check_output, outputs
from activedac.models.description import describe_model
from activedac.readers import write_table
from activedac.report.acts import confusion_table
from activedac.report.evaluation import tables
from activedac.report.page import render_page
from activedac.studies.evaluation import Evaluation
lazy from activedac.report.evaluation.figures import confidence_figure

FORMAT_VERSION = 1
FILES = ("scores.json", "acts.csv", "report.html")
_WRITER = "evaluate"


def check_folder(folder: Path, force: bool, inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuse a folder in which one of the files would replace someone's work."""
    for name in FILES:
        check_output(folder / name, _WRITER, force, inputs)


def write_evaluation(evaluation: Evaluation, folder: Path, command: str, force: bool) -> None:
    """Write all the files, or none if one would replace someone's work."""
    with outputs((folder / name for name in FILES), _WRITER, force) as (scores, acts, report):
        scores.write_text(f"{json.dumps(_numbers(evaluation), indent=2)}\n", encoding="utf-8")
        write_table(evaluation.per_act.round(4), acts, for_excel=False)
        report.write_text(_render(evaluation, command), encoding="utf-8", errors="replace")


def _numbers(evaluation: Evaluation) -> dict[str, Any]:
    seen = evaluation.overlap
    return {
        "format_version": FORMAT_VERSION,
        **evaluation.scores,
        "intervals": evaluation.intervals,
        "utterances": len(evaluation.rows),
        "dialogues": evaluation.dialogue_count,
        "overlap": None if seen is None else int(seen.sum()),
        "coverage": evaluation.coverage.to_dict("records"),
    }


def _render(evaluation: Evaluation, command: str) -> str:

    return render_page(
        "evaluation.html",
        title=f"Evaluation on {evaluation.name}",
        verdict="\n".join(tables.summary(evaluation)),
        command=command,
        warnings=tables.warnings(evaluation),
        rows=len(evaluation.rows),
        dialogues=evaluation.dialogue_count,
        model=describe_model(evaluation.model),
        acts=tables.acts_table(evaluation),
        confusion=confusion_table(evaluation.confusion, evaluation.acts),
        cues=tables.cues_table(evaluation),
        confidence=confidence_figure(evaluation),
        coverage=tables.coverage_table(evaluation),
        mistakes=tables.surest_mistakes(evaluation),
    )
