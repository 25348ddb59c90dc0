"""A multi-task study's results in words and formatted cells, after the paper's tables."""

import pandas as pd

from activedac.report.tables import p_value
from activedac.studies import metrics
from activedac.studies.multitask.results import METRICS, SVM, MultitaskResults
from activedac.studies.statistics import SIGNIFICANT
from activedac.wording import counted

NAMES = {metric: metrics.METRICS[metric] for metric in METRICS}
# He, Chen and Schuller's tables 1 and 3, by the number of acts: UAR, macro-F1 and accuracy.
_PUBLISHED = {
    8: [
        ["paper: single", "0.618 ± 0.061", "0.604 ± 0.070", "0.675 ± 0.022"],
        ["paper: uniform", "0.522 ± 0.052", "0.499 ± 0.054", "0.608 ± 0.019"],
        ["paper: bandit", "0.667 ± 0.013", "0.655 ± 0.013", "0.683 ± 0.010"],
    ],
    12: [
        ["paper: Saha et al., early fusion", "", "0.639", "0.660"],
        ["paper: Saha et al., late fusion", "", "0.679", "0.696"],
        ["paper: bandit", "", "0.686", "0.695"],
    ],
}


def spread(values: pd.Series) -> str:
    """The mean, with the standard deviation if there are several values."""
    return f"{values.mean():.3f}" + (f" ± {values.std():.3f}" if len(values) > 1 else "")


def published_rows(results: MultitaskResults) -> list[list[str]]:
    """The paper's scores, if the study follows its data and split."""
    comparable = results.data["as_paper"] and results.settings["split"] == "utterance"
    return _PUBLISHED.get(len(results.data["acts"]), []) if comparable else []


def overall_table(results: MultitaskResults) -> pd.DataFrame:
    """Each method's test scores."""
    rows = [
        [method, *(spread(results.scores_of(method)[metric]) for metric in METRICS)]
        for method in [*results.methods, SVM]
    ]
    return pd.DataFrame(rows + published_rows(results), columns=["Method", *NAMES.values()])


def overall_note(results: MultitaskResults) -> str:
    """What `overall_table` shows."""
    return (
        f"Scores from 0 to 1 on the test rows of {results.data['name']}, split by "
        f"{results.settings['split']}: mean ± standard deviation over "
        f"{counted(results.settings['trials'], 'trial')}. UAR is the mean recall of the acts. The "
        "baselines are single, which trains on the acts alone, and svm, a class-weighted linear "
        "SVM on the same inputs. uniform trains on a random task each epoch, and bandit on the "
        "task that it chooses."
    )


def minority_table(results: MultitaskResults) -> pd.DataFrame:
    """F1 of the rarer half of the acts, the rarest first."""
    acts, methods = results.acts_by_size[: len(results.acts_by_size) // 2], [*results.methods, SVM]
    f1 = results.classes.groupby(["act", "method"])["f1"].agg(spread).unstack()
    table = f1.reindex(index=acts, columns=methods).fillna("not tested")
    return table.rename_axis(index="Act", columns=None).reset_index()


def significance_table(results: MultitaskResults) -> pd.DataFrame:
    """Each gap between methods, with both tests."""
    tests = results.significance
    return pd.DataFrame(
        {
            "Comparison": tests["method"] + " − " + tests["against"],
            "Score": tests["metric"].map(NAMES),
            "Difference": tests["gain"].map("{:+.3f}".format),
            "Welch's p": tests["welch_p"].map(p_value),
            "Paired p": tests["paired_p"].map(p_value),
        }
    )


def modality_table(results: MultitaskResults) -> pd.DataFrame:
    """Each method's scores on text alone and on all inputs."""
    second = "audio" if results.data["as_paper"] else "dense columns"
    rows = [
        [method, title, *(spread(results.scores_of(method, inputs)[metric]) for metric in METRICS)]
        for method in [*results.methods, SVM]
        for inputs, title in (("text", "text"), ("all", f"text and {second}"))
    ]
    return pd.DataFrame(rows, columns=["Method", "Inputs", *NAMES.values()])


def share_table(results: MultitaskResults) -> pd.DataFrame:
    """Each task's share of all epochs, and where the kept model came from."""
    rows = []
    for method, epochs in results.epochs.groupby("method", sort=False):
        shares = [f"{(epochs['task'] == task).mean():.0%}" for task in results.data["tasks"]]
        best = epochs.loc[epochs.groupby("trial")["validation_score"].idxmax(), "epoch"]
        rows.append([method, *shares, f"{best.median():.0f}"])
    return pd.DataFrame(rows, columns=["Method", *results.data["tasks"], "Median best epoch"])


def verdict(results: MultitaskResults) -> str:
    """The gaps in macro-F1, and then every significant cell of `significance_table`."""
    tests = results.significance
    method = tests["method"].iloc[0]
    gaps = [
        f"{abs(test.gain):.3f} {_side(test.gain)} {test.against}"
        if round(test.gain, 3)
        else f"level with {test.against}"
        for test in tests[tests["metric"] == "macro_f1"].itertuples()
    ]
    score = results.scores_of(method)["macro_f1"].mean()
    lines = [f"{method} has a macro-F1 of {score:.3f}: {', '.join(gaps)}."]
    if results.settings["trials"] < 2:
        return f"{lines[0]} One trial can't show whether a gap is more than chance."
    for name, column in (("Welch's test", "welch_p"), ("the paired test", "paired_p")):
        clear = tests[tests[column] < SIGNIFICANT]
        groups = clear.groupby([clear["gain"].map(_side), "against"], sort=False)["metric"]
        found = "; ".join(
            f"{side} {against} in {' and '.join(names.map(NAMES))}"
            for (side, against), names in groups
        )
        finding = f"it is significantly {found}" if found else "no gap is significant"
        lines.append(f"By {name}, {finding}.")
    return "\n".join(lines)


def _side(gain: float) -> str:
    return "above" if gain > 0 else "below"
