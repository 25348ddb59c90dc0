"""The figures and the report of a learning-curve study."""

from typing import Any

from activedac.report.acts import confusion_table
from activedac.report.curves import tables
from activedac.report.curves.verdict import verdict
from activedac.report.files import report_files, write_report
from activedac.studies.curves.results import CurveResults
from activedac.studies.curves.series import in_words
from activedac.studies.curves.sweep import swept_settings
from activedac.studies.folder import ResultsFolder
from activedac.studies.metrics import reported
lazy from activedac.report.curves import figures
lazy from activedac.report.curves.panels import value_labels
lazy from activedac.report.labels import label_key


def _plotted_settings(manifest: dict[str, Any]) -> list[str]:
    return [name for name in swept_settings(manifest) if name != "strategy"]


def curve_report_files(manifest: dict[str, Any]) -> list[str]:
    """The files that `write_curve_report` may write for a study."""
    return report_files(["curves", "macro_f1", "words", "bandit", *_plotted_settings(manifest)])


def write_curve_report(results: CurveResults, folder: ResultsFolder) -> None:
    """Write the figures, the main table and report.html."""
    manifest, plotted = results.manifest, _plotted_settings(results.manifest)
    drawn = {"curves": figures.curves_figure(results)}
    drawn["macro_f1"] = figures.curves_figure(results, "macro_f1")
    drawn["words"] = figures.curves_figure(results, x="words")
    drawn |= {name: figures.setting_figure(results, name) for name in plotted}
    if figures.choosing_series(results):
        drawn["bandit"] = figures.bandit_figure(results)
    write_report(
        folder.writing,
        "curves.html",
        drawn,
        tables.main_table(results),
        title=f"Learning curves on {manifest['data']['name']}",
        verdict=verdict(results),
        results=results,
        key="".join(label_key(value_labels(results, name)) for name in ["strategy", *plotted]),
        plotted={name: in_words(name) for name in plotted},
        command=folder.manifest["command"],
        method=tables.method_note(results),
        budgets=tables.budget_table(results),
        baseline_title=tables.baseline_title(results),
        baseline=tables.baseline_table(results),
        leads=tables.leads_table(results),
        finals={name: tables.final_table(results, m) for m, name in reported(False).items()},
        stopping=tables.stopping_table(results),
        acts=tables.acts_table(results),
        confused=confusion_table(results.confusion(results.best), results.acts),
        facts=results.settings | manifest["versions"],
    )
