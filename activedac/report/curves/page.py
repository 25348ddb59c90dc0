"""The pictures and the report of a learning-curve study."""

import pandas as pd

from activedac.report.acts import confusion_table
from activedac.report.curves import figures, tables
from activedac.report.page import render_page
from activedac.report.style import save_figure
from activedac.studies.curves.results import CurveResults
from activedac.studies.folder import ResultsFolder


def write_report(results: CurveResults, folder: ResultsFolder) -> None:
    drawn = {"curves": figures.curves_figure(results)}
    if "batch_size" in results.swept:
        drawn["batch_size"] = figures.batch_size_figure(results)
    if figures.choosing_series(results):
        drawn["bandit"] = figures.bandit_figure(results)
    pictures = {name: folder.path / f"{name}.png" for name in drawn}
    for name, figure in drawn.items():
        with folder.writing(f"{name}.png") as partial:
            save_figure(figure, partial)
    best, manifest = tables.best_series(results), results.manifest
    facts = {**results.settings, **manifest["versions"]}
    page = render_page(
        "curves.html",
        title=f"Learning curves on {manifest['data']['name']}",
        verdict=tables.verdict(results),
        command=manifest["command"],
        data=manifest["data"],
        folds=len(results.settings["folds_run"]),
        pictures=pictures,
        macro_f1=figures.curves_figure(results, "macro_f1"),
        confused=confusion_table(results.confusion(best), results.acts),
        best=best.name,
        budgets=tables.budget_table(results),
        savings=tables.savings_table(results),
        area=tables.scores_table(results, "area"),
        finals={name: tables.scores_table(results, m) for m, name in figures.METRIC_NAMES.items()},
        stopping=tables.stopping_table(results),
        acts=tables.acts_table(results),
        facts=pd.DataFrame([(k, str(v)) for k, v in facts.items()], columns=["Name", "Value"]),
    )
    with folder.writing("report.html") as partial:
        partial.write_text(page, encoding="utf-8", errors="replace")
