"""Writing a report with its figures and main table, each also as files for a paper."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import pandas as pd
lazy from matplotlib.figure import Figure

from activedac.report.page import render_page
from activedac.report.tables import to_latex, to_markdown
lazy from activedac.report.style import figure_files, stacked_png

_FIGURE_FORMATS = ("png", "pdf", "svg")
_TABLE_FORMATS = {"table.md": to_markdown, "table.tex": to_latex}


def report_files(figures: Iterable[str]) -> list[str]:
    """The files that `write_report` writes, given the names of the figures."""
    pictures = [f"{name}.{suffix}" for name in figures for suffix in _FIGURE_FORMATS]
    return [*pictures, *_TABLE_FORMATS, "report.html"]


def write_report(
    writing: Callable[[str], AbstractContextManager[Path]],
    template: str,
    figures: Mapping[str, Figure],
    main_table: tuple[pd.DataFrame, str],
    **content: Any,
) -> None:
    """Write `report_files`.

    Parameters
    ----------
    writing : callable
        Takes a file's name and yields the path to write it to, as `files.output` does.
    template : str
        It gets `content`, and in `pictures` what the macro `figure` needs for each figure.
    figures : dict
        By the stem of their files.
    main_table : tuple
        Formatted cells, and a note that lets them stand alone.
    """
    files: dict[str, bytes] = {}
    pictures = {}
    for name, figure in figures.items():
        saved = figure_files(figure, _FIGURE_FORMATS)
        files |= {f"{name}.{suffix}": data for suffix, data in saved.items()}
        pictures[name] = {"name": name, "wide": saved["png"], "narrow": stacked_png(figure)}
    texts = {name: to_text(*main_table) for name, to_text in _TABLE_FORMATS.items()}
    texts["report.html"] = render_page(template, pictures=pictures, **content)
    files |= {name: text.encode(errors="replace") for name, text in texts.items()}
    for name, data in files.items():
        with writing(name) as partial:
            partial.write_bytes(data)
