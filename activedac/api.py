"""What `activedac run` does, from Python."""

import warnings
from dataclasses import fields, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from activedac.dialogue import Corpus
from activedac.readers import ReadOptions, load
from activedac.readers.python_input import in_given_order
from activedac.report.curves.comparison import Comparison
from activedac.studies.curves.results import TABLE_FILES
from activedac.studies.curves.study import CurveStudy
from activedac.studies.folder import ResultsFolder
from activedac.studies.multitask.results import MultitaskResults
from activedac.studies.options import RunOptions
from activedac.studies.runner import Progress, run_trials
lazy from activedac.report.curves.page import curve_report_files, write_curve_report


def compare(
    data: Any,
    *,
    test: Any = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Comparison:
    """Simulate active learning on labelled data, and compare the learning curves of settings.

    Parameters
    ----------
    data : str, path, data frame or Corpus
        Whatever `load_corpus` takes or returns.
    test : str, path, data frame or Corpus, optional
        Fixed test data. The study then runs with `folds` different seeds in place of folds.
    out : str or path, optional
        A folder for the results and the report. With it, an interrupted call resumes.
    overwrite : bool
        Replace results of other settings in `out`.
    force : bool
        Also replace files in `out` that you edited or put there.
    jobs : int, optional
        The number of processes. By default, as many as cores and memory allow.
    scheduler : str, optional
        The address of a Dask scheduler to run on.
    **settings
        The options of `activedac run`, with `_` for `-`. A list of values, or a dict of names and
        values, sweeps a setting. `strategy` and `oracle` also take functions, `classifier` a
        scikit-learn classifier, and `features` a scikit-learn transformer.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> results = compare("demo", strategy=["margin", "random"], budget=200, max_folds=2)
    >>> results.statistics["name"].tolist()
    ['margin', 'random']
    """
    options = RunOptions(
        jobs, scheduler, None if out is None else Path(out).expanduser(), overwrite, force
    )
    reading = {f.name: settings.pop(f.name) for f in fields(ReadOptions) if f.name in settings}
    corpus = load(data, ReadOptions(**reading))
    if test is not None:
        test = load(test, for_test_data(ReadOptions(**reading), corpus))
    study = CurveStudy(corpus, test, **settings)
    for remark in study.manifest["data"]["remarks"]:
        warnings.warn(remark, stacklevel=2)
    shown = reading | {n: study.manifest["settings"].get(n, settings[n]) for n in settings}
    shown |= {} if test is None else {"test": test.name}
    given = "".join(f", {name}={value!r}" for name, value in shown.items())
    return run_curves(study, options, f"activedac.compare({corpus.name!r}{given})")


def for_test_data(reading: ReadOptions, corpus: Corpus) -> ReadOptions:
    """How to read a corpus's test data: in the same dimensions, and with guesses if it has them."""
    shared = {
        key: corpus.recipe[key] for key in corpus.recipe.keys() & {"dimensions", "guess_column"}
    }
    return replace(reading, guess_column=None, recipe={**reading.recipe, **shared})


def run_curves(
    study: CurveStudy, options: RunOptions, command: str, progress: Progress = lambda *_: None
) -> Comparison:
    """Run or resume a study and, if `options` name a folder, write its tables and report there."""
    manifest = study.manifest | {"command": command}
    if options.out is None:
        return Comparison(manifest, run_trials(study, options, None, progress))

    files = [*TABLE_FILES, *curve_report_files(manifest)]
    folder = ResultsFolder.claim(options.out, manifest, files, options)

    def meanwhile(done: int, total: int) -> None:
        progress(done, total)
        if done:  # Matplotlib is slow to import, so do it while the workers are busy.
            import_module("activedac.report.curves.figures")

    comparison = Comparison(manifest, run_trials(study, options, folder, meanwhile))
    comparison.write_tables(folder)
    write_curve_report(comparison, folder)
    return comparison


def load_corpus(data: Any, **options: Any) -> Corpus:
    """Read dialogues and their acts.

    Parameters
    ----------
    data : str, path or data frame
        A named corpus such as "switchboard", a file, a folder, or a table in memory.
    **options
        The command line's options for reading data, with `_` for `-`, such as `text_column`,
        `act_column`, `dense_columns` and `tagset`.

    Returns
    -------
    Corpus
        Its `utterances` carry no labels, `acts` has the label of each, and `table` the source's
        own columns. The rows keep the source's order, unless a turn or time column sorts them.

    Examples
    --------
    >>> len(load_corpus("demo"))
    1247
    """
    return in_given_order(load(data, ReadOptions(**options)))


def load_results(directory: str | Path) -> Comparison | MultitaskResults:
    """Open a results folder, from this release or an earlier one.

    Parameters
    ----------
    directory : str or path
        What `out` named for `compare`, `activedac run` or `activedac multitask`.

    Returns
    -------
    Comparison or MultitaskResults
        The second is for a multi-task study.

    Examples
    --------
    >>> load_results("results/demo").curves.head()  # doctest: +SKIP
    """
    folder = ResultsFolder.open(Path(directory).expanduser())
    return (Comparison if "folds_run" in folder.manifest["settings"] else MultitaskResults).load(
        folder
    )
