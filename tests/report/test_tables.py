import shutil
import string
import subprocess

import pandas as pd
import pytest

from activedac.report.tables import p_value, to_latex, to_markdown

TABLE = pd.DataFrame([["[a]_b|c\n<i> 5% \\input{x}", "1.0 ± 0.5", "< 0.001"]], columns=list("S&p"))


def test_users_text_stays_text_in_markdown():
    assert to_markdown(TABLE).splitlines() == [
        r"| S | \& | p |",
        "| :-- | --: | --: |",
        r"| \[a\]\_b\|c \<i> 5% \\input{x} | 1.0 ± 0.5 | < 0.001 |",
    ]


def test_users_text_stays_text_in_latex():
    lines = to_latex(TABLE).splitlines()
    assert lines[:3] == [r"\begin{tabular}{lrr}", r"\toprule", r"S & \& & p \\"]
    assert lines[4] == (
        r"{[}a]\_b\textbar{}c \textless{}i\textgreater{} 5\% \textbackslash{}input\{x\}"
        r" & 1.0 $\pm$ 0.5 & \textless{} 0.001 \\"
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_whatever_the_names(tmp_path):
    names = [*(f"{mark}a{mark}" for mark in string.punctuation), "é − ± – “x” …", "a\n\nb"]
    table = to_latex(pd.DataFrame({"Act": names, "F1 (%)": "< 1"}), " ".join(names))
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(rf"{start}{table}\end{{document}}", "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout.decode(errors="replace")


def test_a_table_longer_than_a_page_breaks_and_repeats_its_header():
    lines = to_latex(pd.DataFrame({"Act": range(77), "F1": 1})).splitlines()
    assert (lines[0], lines[4]) == (r"\begin{longtable}{lr}", r"\endhead")
    assert lines[-1] == r"\end{longtable}"


def test_rounding_never_moves_p_across_the_threshold():
    assert [p_value(p) for p in (0.0499, 0.05, 0.0004)] == ["0.049", "0.050", "< 0.001"]
