"""The report of a labelling project, and status.json."""

import json
from pathlib import Path

from activedac.files import outputs
from activedac.project.quality.status import Status
from activedac.report import project_tables as tables
from activedac.report.acts import confusion_table
from activedac.report.page import render_page

_WRITER = "status"
_FILES = ("status.json", "report.html")


def render_report(status: Status, command: str = "activedac status PROJECT --out DIR") -> str:
    """The report as one HTML page, with no script and nothing to load."""
    shares = status.shares.assign(labels=status.counts)
    # In whole hundredths of a row, so that rounding leaves no remainder for other acts.
    transitions = (100 * status.transitions).round()
    has_transitions = transitions.to_numpy().any()
    return render_page(
        "project.html",
        title=f"Status of {status.snapshot.name}",
        verdict="\n".join(tables.summary(status)),
        command=command,
        annotators=tables.annotators_table(status),
        agreement=tables.agreement_sentence(status),
        confused=tables.confusions_table(status),
        shares=shares.sort_values("share", ascending=False, kind="stable").dropna(),
        shares_basis=tables.shares_sentence(status),
        roles=tables.roles_table(status),
        transitions=has_transitions and confusion_table(transitions.values, [*transitions.index]),
        weak_acts=tables.weak_acts_sentence(status),
        recall=tables.recall_table(status),
    )


def write_status(status: Status, folder: Path, command: str, force: bool = False) -> list[Path]:
    """Write status.json and report.html, or neither if one would replace someone's work."""
    paths = [folder / name for name in _FILES]
    with outputs(paths, _WRITER, force) as (numbers, report):
        text = json.dumps(status.to_dict(), indent=2, allow_nan=False)
        numbers.write_text(f"{text}\n", encoding="utf-8")
        report.write_text(render_report(status, command), encoding="utf-8", errors="replace")
    return paths
