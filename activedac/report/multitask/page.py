"""The report of a multi-task study, with the paper's figures 3 and 4."""

import numpy as np
from matplotlib.figure import Figure

from activedac.report.files import report_files, write_report
from activedac.report.labels import figure_labels, label_key
from activedac.report.multitask import tables
from activedac.report.shares import SHARE_TITLE, draw_shares
from activedac.report.style import StyledFigure, line_style, styled
from activedac.studies.folder import ResultsFolder
from activedac.studies.multitask.results import SVM, MultitaskResults

MULTITASK_REPORT_FILES = report_files(["tasks", "classes", "validation"])
_MOST_ACTS = 24
_PANELS_PER_ROW = 4


@styled
def _tasks_figure(results: MultitaskResults, method: str, labels: dict[str, str]) -> Figure:
    figure = StyledFigure(figsize=(8, 3.8))
    axes, epochs = figure.subplots(), results.epochs[results.epochs["method"] == method]
    styles = {task: line_style(n) | {"label": labels[task]} for n, task in enumerate(labels)}
    draw_shares(axes, list(epochs.groupby("trial")["task"].agg(list)), styles)
    axes.set(xlabel="Epoch", ylabel=SHARE_TITLE)
    figure.legend(loc="outside right upper")
    return figure


@styled
def _validation_figure(results: MultitaskResults) -> Figure:
    figure = StyledFigure(figsize=(8, 3.4))
    axes = figure.subplots()
    for index, (method, epochs) in enumerate(results.epochs.groupby("method", sort=False)):
        mean = epochs.groupby("epoch")["validation_score"].mean()
        axes.plot(mean, label=method, markevery=0.12, **line_style(index))
    axes.set(xlabel="Epoch", ylabel="Validation score")
    figure.legend(loc="outside right upper")
    return figure


@styled
def _classes_figure(results: MultitaskResults, labels: dict[str, str]) -> Figure:
    methods, f1 = [*results.methods, SVM], results.classes.groupby(["method", "act"])["f1"]
    columns = min(len(labels), _PANELS_PER_ROW)
    rows = -(-len(labels) // columns)
    figure = StyledFigure(figsize=(8, 0.3 + 2.4 * rows))
    panels = np.ravel(figure.subplots(rows, columns, sharey="row"))
    for axes, (act, label) in zip(panels, labels.items(), strict=False):
        scores = [f1.get_group((method, act)) for method in methods]
        drawn = axes.boxplot(scores, widths=0.6, patch_artist=True, medianprops={"color": "k"})
        for index, box in enumerate(drawn["boxes"]):
            box.set_facecolor((line_style(index)["color"], 0.45))
        axes.set_xticks(range(1, len(methods) + 1), methods, rotation=35, ha="right")
        axes.set_title(label)
    for axes in panels[::columns]:
        axes.set_ylabel("F1")
    for axes in panels[len(labels) :]:
        axes.remove()
    return figure


def write_multitask_report(results: MultitaskResults, folder: ResultsFolder) -> None:
    """Write the figures, the main table and report.html."""
    chooser = next((m for m in ("bandit", "uniform") if m in results.methods), "single")
    tasks = figure_labels(results.data["tasks"], "task")
    tested = [act for act in results.acts_by_size if act in results.classes["act"].array]
    acts = figure_labels(tested[-_MOST_ACTS:], "act", width=18)
    overall, note = tables.overall_table(results), tables.overall_note(results)
    write_report(
        folder.writing,
        "multitask.html",
        {
            "tasks": _tasks_figure(results, chooser, tasks),
            "classes": _classes_figure(results, acts),
            "validation": _validation_figure(results),
        },
        (overall, note),
        title=f"Multi-task training on {results.data['name']}",
        verdict=tables.verdict(results),
        data=results.data,
        settings=results.settings,
        published=bool(tables.published_rows(results)),
        overall=overall,
        significance=tables.significance_table(results),
        minority=tables.minority_table(results),
        modality=tables.modality_table(results) if results.data["has_text_only"] else None,
        shares=tables.share_table(results),
        chooser=chooser,
        task_key=label_key(tasks),
        act_key=label_key(acts),
        most_acts=_MOST_ACTS,
        command=folder.manifest["command"],
        note=note,
    )
