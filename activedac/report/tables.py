"""Numbers as the cells of a table, and a table of such cells as Markdown or LaTeX."""

import re

import numpy as np
import pandas as pd

from activedac.studies.statistics import SIGNIFICANT

_PAGE_ROWS = 36
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
    # At the start of a row, these would be read as arguments of the line break before it.
    | {"[": "{[}", "*": "{*}"}
    | {"−": "$-$"}
)


def percent(value: float, interval: float = np.nan, sign: str = "", digits: int = 1) -> str:
    """A share from 0 to 1 in percent, with half its interval if there is one. NaN is blank."""
    if np.isnan(value):
        return ""
    spread = "" if np.isnan(interval) else f" ± {100 * interval:.{digits}f}"
    return f"{100 * value:{sign}.{digits}f}{spread}"


def p_value(value: float) -> str:
    """Three decimals. A significant value is never rounded up to the threshold."""
    if np.isnan(value):
        return ""
    shown = min(value, SIGNIFICANT - 0.001) if value < SIGNIFICANT else value
    return "< 0.001" if value < 0.001 else f"{shown:.3f}"


def count(value: float, missing: str = "not reached") -> str:
    """A whole number, or `missing` for NaN."""
    return missing if np.isnan(value) else f"{value:,.0f}"


def to_markdown(table: pd.DataFrame, note: str = "") -> str:
    """A pipe table with its note below. Every cell stays plain text."""

    def plain(text: str) -> str:
        return re.sub(r"[\\`*_\[\]|&$~]|<(?! )", r"\\\g<0>", text)

    header, *rows = (list(map(plain, row)) for row in _lines(table))
    rule = [":--", *["--:"] * (len(header) - 1)]
    lines = "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))
    return lines + (note and f"\n{plain(' '.join(note.split()))}\n")


def to_latex(table: pd.DataFrame, note: str = "") -> str:
    """A table for the package booktabs, with its note below. Every cell stays plain text.

    One that is too long for a page needs the package longtable too, and breaks across pages.
    """
    header, *rows = (" & ".join(c.translate(_LATEX) for c in row) + r" \\" for row in _lines(table))
    columns, note = table.shape[1], " ".join(note.split()).translate(_LATEX)
    kind, repeated = ("longtable", [r"\endhead"]) if len(rows) > _PAGE_ROWS else ("tabular", [])
    lines = [rf"\begin{{{kind}}}{{l{'r' * (columns - 1)}}}", r"\toprule", header, r"\midrule"]
    lines += [*repeated, *rows, r"\bottomrule"]
    if note:
        lines.append(rf"\multicolumn{{{columns}}}{{p{{0.9\linewidth}}}}{{\footnotesize {note}}} \\")
    return "".join(f"{line}\n" for line in [*lines, rf"\end{{{kind}}}"])


def _lines(table: pd.DataFrame) -> list[list[str]]:
    return [[" ".join(str(c).split()) for c in row] for row in (table.columns, *table.to_numpy())]
