"""Running a study's trials, resuming from those that its folder already holds."""

from collections.abc import Callable
from contextlib import closing

from activedac.studies.folder import ResultsFolder, short_hash
from activedac.studies.options import RunOptions
from activedac.studies.study import Study, TrialResult
from activedac.studies.workers import run_on_workers

# Takes the number of trials that are done, and their total.
Progress = Callable[[int, int], None]


def run_trials(
    study: Study,
    options: RunOptions,
    folder: ResultsFolder | None = None,
    progress: Progress = lambda done, total: None,
) -> list[TrialResult]:
    """The result of each of `study.trials`, in that order. Without a folder nothing is saved."""
    saved = filter(None, map(folder.load_trial, study.trials)) if folder else ()
    done = {short_hash(result["trial"]): result for result in saved}
    progress(len(done), len(study.trials))
    if waiting := [trial for trial in study.trials if short_hash(trial) not in done]:
        if not options.scheduler:
            study.prepare()
        with closing(run_on_workers(study, waiting, options, folder)) as results:
            for result in results:
                done[short_hash(result["trial"])] = result
                progress(len(done), len(study.trials))
    return [done[short_hash(trial)] for trial in study.trials]
