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
lazy from activedac.report.curves import figures
lazy from activedac.report.curves.panels import value_labels
lazy from activedac.report.labels import label_key


def _plotted_settings(manifest: dict[str, Any]) -> list[str]:
    return [name for name in swept_settings(manifest) if name != "strategy"]


def curve_report_files(manifest: dict[str, Any]) -> list[str]:
    """The files that `write_curve_report` may write for a study."""
    dimensions = [f"dimension_{n}" for n, _ in enumerate(manifest["data"]["dimensions"], 1)]
    plotted = [*_plotted_settings(manifest), *dimensions]
    return report_files(["curves", "macro_f1", "words", "bandit", *plotted])


def _dimension(results: CurveResults) -> dict[str, Any]:
    """What the report shows of one dimension."""
    counts = results.confusion(results.best)
    return {
        "results": results,
        "key": label_key(figures.source_labels(results)),
        "budget_title": tables.budget_title(results),
        "budgets": tables.budget_table(results),
        "baseline_title": tables.baseline_title(results),
        "baseline": tables.baseline_table(results),
        "acts": tables.acts_table(results),
        "confused": None if results.several else confusion_table(counts, results.acts),
    }


def write_curve_report(results: CurveResults, folder: ResultsFolder) -> None:
    """Write the figures, the main table and report.html."""
    manifest, plotted = results.manifest, _plotted_settings(results.manifest)
    drawn = {"curves": figures.curves_figure(results)}
    drawn["macro_f1"] = figures.curves_figure(results, "macro_f1")
    drawn["words"] = figures.curves_figure(results, x="words")
    drawn |= {name: figures.setting_figure(results, name) for name in plotted}
    for number, one in enumerate(results.parts.values(), 1):
        drawn[f"dimension_{number}"] = figures.curves_figure(one)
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
        key="".join(label_key(value_labels(results, name)) for name in ["strategy", *plotted])
        + label_key(figures.source_labels(results)),
        plotted={name: in_words(name) for name in plotted},
        command=folder.manifest["command"],
        method=tables.method_note(results),
        scheme=tables.scheme_note(results),
        budget_title=tables.budget_title(results),
        budgets=tables.budget_table(results),
        baseline_title=tables.baseline_title(results),
        baseline=tables.baseline_table(results),
        leads=tables.leads_table(results),
        finals={name: tables.final_table(results, m) for m, name in results.metrics.items()},
        stopping=tables.stopping_table(results),
        dimensions={name: _dimension(one) for name, one in results.dimensions.items()},
        facts=results.settings | manifest["versions"],
    )
