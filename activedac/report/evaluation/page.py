"""The files of an evaluation: its scores, its report, and that report's table and figure."""

import json
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import pandas as pd

from activedac.files import check_output, output
from activedac.models.description import describe_model
from activedac.readers import write_table
from activedac.report.acts import confusion_table
from activedac.report.evaluation import tables
from activedac.report.files import report_files, write_report
from activedac.studies.evaluation import Evaluation, Evaluations
lazy from activedac.report.evaluation.figures import confidence_figure

FORMAT_VERSION = 1
FILES = ("scores.json", "acts.csv", *report_files(["confidence"]))
_WRITER = "evaluate"
_WEAK_ACTS = 15


def check_folder(folder: Path, force: bool, inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuse a folder in which one of the files would replace someone's work."""
    for name in FILES:
        check_output(folder / name, _WRITER, force, inputs)


def write_evaluation(
    result: Evaluation | Evaluations, folder: Path, command: str, force: bool
) -> None:
    """Write all the files, or none if one would replace someone's work."""
    check_folder(folder, force)

    def writing(name: str) -> AbstractContextManager[Path]:
        return output(folder / name, _WRITER, force)

    parts = result.dimensions
    first = next(iter(parts.values()))
    scores, acts, main_table = _numbers(first), first.per_act, tables.main_table(first)
    if isinstance(result, Evaluations):
        numbers = {name: _numbers(one) for name, one in parts.items()}
        scores = {"format_version": FORMAT_VERSION, **result.scores, "dimensions": numbers}
        acts = _stacked({name: one.per_act for name, one in parts.items()}, "dimension")
        each = {name: tables.main_table(one) for name, one in parts.items()}
        note = " ".join(f"{name}: {note}" for name, (_, note) in each.items())
        main_table = _stacked({name: table for name, (table, _) in each.items()}, "Dimension"), note
    with writing("scores.json") as partial:
        partial.write_text(f"{json.dumps(scores, indent=2)}\n", encoding="utf-8")
    with writing("acts.csv") as partial:
        write_table(acts.round(4), partial, for_excel=False)
    write_report(
        writing,
        "evaluation.html",
        {"confidence": confidence_figure(parts)},
        main_table,
        title=f"Evaluation on {first.name}",
        verdict="\n".join(
            tables.prefix(one) + line for one in parts.values() for line in tables.summary(one)
        ),
        command=command,
        model=describe_model(first.model),
        parts=list(map(_section, parts.values())),
    )


def _stacked(by_dimension: dict[str, pd.DataFrame], column: str) -> pd.DataFrame:
    return pd.concat(by_dimension, names=[column]).reset_index(column)


def _section(evaluation: Evaluation) -> dict[str, Any]:
    several = evaluation.head.dimension.several
    return {
        "evaluation": evaluation,
        "prefix": tables.prefix(evaluation),
        "warnings": tables.warnings(evaluation),
        "weak_acts": tables.weak_acts(evaluation, _WEAK_ACTS),
        "acts": tables.acts_table(evaluation),
        "confusion": None if several else confusion_table(evaluation.confusion, evaluation.acts),
        "cues": tables.cues_table(evaluation),
        "coverage": tables.coverage_table(evaluation),
        "thresholds": tables.thresholds_table(evaluation),
        "mistakes": tables.surest_mistakes(evaluation),
    }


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
        "thresholds": evaluation.thresholds.to_dict("records"),
        "min_confidence": evaluation.min_confidence,
        "kept": evaluation.kept,
    }
