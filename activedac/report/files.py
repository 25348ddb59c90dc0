"""Writing a study's figures, main table and report into its results folder."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from activedac.report.page import write_page
from activedac.report.style import save_figure
from activedac.report.tables import to_latex, to_markdown
from activedac.studies.folder import ResultsFolder

_FIGURE_FORMATS = ("png", "pdf", "svg")
_TABLE_FORMATS = {"table.md": to_markdown, "table.tex": to_latex}


def report_files(figures: Iterable[str]) -> list[str]:
    """The files that `write_report` writes, given the names of the figures."""
    pictures = [f"{name}.{suffix}" for name in figures for suffix in _FIGURE_FORMATS]
    return [*pictures, *_TABLE_FORMATS, "report.html"]


def write_report(
    folder: ResultsFolder,
    template: str,
    figures: Mapping[str, Figure],
    main_table: pd.DataFrame,
    **content: Any,
) -> None:
    """Write the files. The template gets `content`, and each figure's PNG file in `pictures`."""
    for name, figure in figures.items():
        for suffix in _FIGURE_FORMATS:
            with folder.writing(f"{name}.{suffix}") as partial:
                save_figure(figure, partial)
            figure.set_layout_engine("none")  # Laying out again would double the time.
    for name, to_text in _TABLE_FORMATS.items():
        with folder.writing(name) as partial:
            partial.write_text(to_text(main_table), encoding="utf-8", errors="replace")
    pictures = {name: folder.path / f"{name}.png" for name in figures}
    with folder.writing("report.html") as partial:
        command = folder.manifest["command"]
        write_page(partial, template, command=command, pictures=pictures, **content)
