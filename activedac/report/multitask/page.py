"""The report of a multi-task study, with the paper's figures 3 and 4."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from activedac.report.multitask import tables
from activedac.report.page import render_page
from activedac.report.shares import draw_shares
from activedac.report.style import line_style, save_figure, styled
from activedac.studies.folder import ResultsFolder
from activedac.studies.multitask.results import SVM, MultitaskResults

_MOST_ACTS = 24
_PANELS_A_ROW = 4


@styled
def tasks_figure(results: MultitaskResults, method: str) -> Figure:
    figure = Figure(figsize=(8, 3.8))
    choices = list(results.epochs.query("method == @method").groupby("trial")["task"].agg(list))
    draw_shares(figure.subplots(), choices, results.data["tasks"], "Epoch")
    return figure


@styled
def validation_figure(results: MultitaskResults) -> Figure:
    figure = Figure(figsize=(8, 3.4))
    axes = figure.subplots()
    for index, (method, epochs) in enumerate(results.epochs.groupby("method", sort=False)):
        mean = epochs.groupby("epoch")["validation_score"].mean()
        axes.plot(mean, label=method, markevery=0.12, **line_style(index))
    axes.set(xlabel="Epoch", ylabel="Validation score")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


@styled
def classes_figure(results: MultitaskResults) -> Figure:
    acts, methods = results.acts_by_size[-_MOST_ACTS:], [*results.methods, SVM]
    f1 = results.classes.groupby(["method", "act"])["f1"]
    columns = min(len(acts), _PANELS_A_ROW)
    rows = -(-len(acts) // columns)
    figure = Figure(figsize=(8, 0.3 + 2.3 * rows))
    panels = np.ravel(figure.subplots(rows, columns, sharey="row"))
    for axes, act in zip(panels, acts, strict=False):
        scores = [f1.get_group((method, act)) for method in methods]
        drawn = axes.boxplot(scores, widths=0.6, patch_artist=True, medianprops={"color": "k"})
        for index, box in enumerate(drawn["boxes"]):
            box.set_facecolor((line_style(index)["color"], 0.45))
        axes.set_xticks(range(1, len(methods) + 1), methods, rotation=35, ha="right")
        axes.set_title(act if len(act) <= 20 else f"{act[:19]}…")
    for axes in panels[::columns]:
        axes.set_ylabel("F1")
    for axes in panels[len(acts) :]:
        axes.remove()
    return figure


def write_report(results: MultitaskResults, folder: ResultsFolder) -> None:
    chooser = next((m for m in ("bandit", "uniform") if m in results.methods), "single")
    drawn = {"tasks": tasks_figure(results, chooser), "classes": classes_figure(results)}
    for name, figure in drawn.items():
        with folder.writing(f"{name}.png") as partial:
            save_figure(figure, partial)
    facts = [(name, str(value)) for name, value in results.settings.items()]
    page = render_page(
        "multitask.html",
        title=f"Multi-task training on {results.data['name']}",
        verdict=tables.verdict(results),
        command=results.manifest["command"],
        data=results.data,
        settings=results.settings,
        published=bool(tables.published_rows(results)),
        overall=tables.overall_table(results),
        significance=tables.significance_table(results),
        minority=tables.minority_table(results),
        modality=tables.modality_table(results) if results.data["has_text_only"] else None,
        shares=tables.share_table(results),
        chooser=chooser,
        tasks=folder.path / "tasks.png",
        classes=folder.path / "classes.png",
        most_acts=_MOST_ACTS,
        validation=validation_figure(results),
        facts=pd.DataFrame(facts, columns=["Setting", "Value"]),
    )
    with folder.writing("report.html") as partial:
        partial.write_text(page, encoding="utf-8", errors="replace")
