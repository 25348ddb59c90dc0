import pandas as pd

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


def test_rounding_never_moves_p_across_the_threshold():
    assert [p_value(p) for p in (0.0499, 0.05, 0.0004)] == ["0.049", "0.050", "< 0.001"]
