"""The files of an evaluation: its scores, its report, and that report's table and figure."""

import json
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from activedac.files import check_output, output
from activedac.models.description import describe_model
from activedac.readers import write_table
from activedac.report.acts import confusion_table
from activedac.report.evaluation import tables
from activedac.report.files import report_files, write_report
from activedac.studies.evaluation import Evaluation
lazy from activedac.report.evaluation.figures import confidence_figure

FORMAT_VERSION = 1
FILES = ("scores.json", "acts.csv", *report_files(["confidence"]))
_WRITER = "evaluate"
_WEAK_ACTS = 15


def check_folder(folder: Path, force: bool, inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuse a folder in which one of the files would replace someone's work."""
    for name in FILES:
        check_output(folder / name, _WRITER, force, inputs)


def write_evaluation(evaluation: Evaluation, folder: Path, command: str, force: bool) -> None:
    """Write all the files, or none if one would replace someone's work."""
    check_folder(folder, force)

    def writing(name: str) -> AbstractContextManager[Path]:
        return output(folder / name, _WRITER, force)

    with writing("scores.json") as partial:
        partial.write_text(f"{json.dumps(_numbers(evaluation), indent=2)}\n", encoding="utf-8")
    with writing("acts.csv") as partial:
        write_table(evaluation.per_act.round(4), partial, for_excel=False)
    write_report(
        writing,
        "evaluation.html",
        {"confidence": confidence_figure(evaluation)},
        tables.main_table(evaluation),
        title=f"Evaluation on {evaluation.name}",
        verdict="\n".join(tables.summary(evaluation)),
        command=command,
        evaluation=evaluation,
        warnings=tables.warnings(evaluation),
        model=describe_model(evaluation.model),
        weak_acts=tables.weak_acts(evaluation, _WEAK_ACTS),
        acts=tables.acts_table(evaluation),
        confusion=confusion_table(evaluation.confusion, evaluation.acts),
        cues=tables.cues_table(evaluation),
        coverage=tables.coverage_table(evaluation),
        mistakes=tables.surest_mistakes(evaluation),
    )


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
