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
    dimensions = status.dimensions
    lines = [
        f"{name}: " * (len(dimensions) > 1) + line
        for name, one in dimensions.items()
        for line in tables.summary(one)
    ]
    return render_page(
        "project.html",
        title=f"Status of {status.snapshot.name}",
        verdict="\n".join(lines),
        command=command,
        sections={name: _section(one) for name, one in dimensions.items()},
        sources_note=tables.SOURCES_NOTE,
    )


def _section(status: Status) -> dict[str, object]:
    shares = status.shares.assign(labels=status.counts)
    # In whole hundredths of a row, so that rounding leaves no remainder for other acts.
    follows = (100 * status.transitions).round()
    return {
        "annotators": tables.annotators_table(status),
        "agreement": tables.agreement_sentence(status),
        "by_act": tables.act_agreement_table(status),
        "confused": tables.confusions_table(status),
        "sources": tables.sources_table(status),
        "source_confusions": tables.source_confusions_table(status),
        "rules": tables.rules_table(status),
        "shares": shares.sort_values("share", ascending=False, kind="stable").dropna(),
        "shares_basis": tables.shares_sentence(status),
        "roles": tables.roles_table(status),
        "transitions": follows.values.any() and confusion_table(follows.values, [*follows.index]),
        "weak_acts": tables.weak_acts_sentence(status),
        "recall": tables.recall_table(status),
    }


def write_status(status: Status, folder: Path, command: str, force: bool = False) -> list[Path]:
    """Write status.json and report.html, or neither if one would replace someone's work."""
    paths = [folder / name for name in _FILES]
    with outputs(paths, _WRITER, force) as (numbers, report):
        text = json.dumps(status.to_dict(), indent=2, allow_nan=False)
        numbers.write_text(f"{text}\n", encoding="utf-8")
        report.write_text(render_report(status, command), encoding="utf-8", errors="replace")
    return paths
