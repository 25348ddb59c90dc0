"""The files of `measure`: its tables, its report, and that report's figures."""

import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from activedac.files import check_output, is_written_by, output
from activedac.project.measures.results import Measures
from activedac.readers import write_table
from activedac.report.files import report_files, write_report
from activedac.report.measures import tables
from activedac.report.tables import to_latex
lazy from activedac.report.measures import figures

WIDTH = 0.1
_WRITER = "measure"
_TABLES = ("shares", "contrasts", "ratios", "dialogues", "course")
FILES = (
    *(f"{name}.csv" for name in _TABLES),
    *("contrasts.tex", "ratios.tex"),
    *report_files(["shares", "contrasts", "course"]),
)
_MOST_COLUMNS, _DIGITS = 15, 6
_TESTS = "The p values allow for all the tests made (Holm); the intervals don't."


def check_folder(folder: Path, force: bool) -> None:
    """Refuse a folder in which one of the files would replace someone's work."""
    for name in FILES:
        check_output(folder / name, _WRITER, force)


def write_measures(
    measures: Measures, folder: Path, command: str, summary: list[str], force: bool = False
) -> None:
    """Write the files that apply, and remove those of an earlier run that don't."""
    check_folder(folder, force)
    written = set()

    def writing(name: str) -> AbstractContextManager[Path]:
        written.add(name)
        return output(folder / name, _WRITER, force)

    wanted = (True, measures.compares, len(measures.ratios), *[_has_dialogues(measures)] * 2)
    for name, is_wanted in zip(_TABLES, wanted, strict=True):
        if is_wanted:
            with writing(f"{name}.csv") as partial:
                write_table(getattr(measures, name).round(_DIGITS), partial, for_excel=False)
    for name, table, note in (
        ("contrasts.tex", tables.contrasts_table(measures), _TESTS),
        ("ratios.tex", tables.ratios_table(measures), tables.MARK),
    ):
        if len(table):
            with writing(name) as partial:
                text = to_latex(table, f"{tables.INTERVALS} {note}")
                partial.write_text(text, encoding="utf-8", errors="replace")
    _write_report(writing, measures, command, summary, has_files=True)
    for name in set(FILES) - written:
        if (folder / name).exists() and is_written_by(folder / name, _WRITER):
            (folder / name).unlink()


def render_measures(measures: Measures) -> str:
    """The report alone, as one HTML page with no script and nothing to load."""
    summary = [line.replace("`", "") for line in tables.summary(measures, WIDTH)]
    with tempfile.TemporaryDirectory() as folder:
        command = "activedac measure PROJECT --out DIR"
        _write_report(
            lambda name: nullcontext(Path(folder, name)), measures, command, summary, False
        )
        return Path(folder, "report.html").read_text(encoding="utf-8")


def _has_dialogues(measures: Measures) -> bool:
    dialogues = measures.snapshots[0].utterances.dialogue
    return len(set(dialogues)) < len(dialogues)


def _write_report(
    writing: Callable[[str], AbstractContextManager[Path]],
    measures: Measures,
    command: str,
    summary: list[str],
    has_files: bool,
) -> None:
    drawn, dialogues = {"shares": figures.shares_figure(measures)}, None
    if len(measures.contrasts):
        drawn["contrasts"] = figures.contrasts_figure(measures)
    if _has_dialogues(measures):
        drawn["course"] = figures.course_figure(measures)
        dialogues = tables.dialogues_table(measures, _MOST_COLUMNS)
    shares = tables.shares_table(measures)
    write_report(
        writing,
        "measures.html",
        {name: figure for name, (figure, _) in drawn.items()},
        (shares, f"Each act's share of a group's utterances. {tables.INTERVALS} {tables.MARK}"),
        title=f"Measures of {measures.snapshots[0].name}",
        verdict="\n".join(summary),
        command=command,
        captions={name: caption for name, (_, caption) in drawn.items()},
        group_columns=measures.grouping.names.shape[1],
        shares=shares,
        contrasts=tables.contrasts_table(measures),
        ratios=tables.ratios_table(measures),
        dialogues=dialogues,
        notes={"intervals": tables.INTERVALS, "mark": tables.MARK, "tests": _TESTS},
        most_lines=tables.MOST_LINES,
        paragraph=tables.method(measures),
        has_files=has_files,
    )
