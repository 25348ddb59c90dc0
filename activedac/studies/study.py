"""What the runner needs from a study, of whichever kind."""

from collections.abc import Hashable
from typing import Any, Protocol

# A trial is the unit of work that is run and saved. It is named by its settings, as JSON.
Trial = dict[str, Any]
# What a trial measured, as JSON, with the trial itself under the key "trial".
TrialResult = dict[str, Any]


class Study(Protocol):
    """Settings applied to a corpus, divided into trials that can run in any order.

    Attributes
    ----------
    manifest : dict
        What the results folder records. `settings` holds everything that results depend on, and
        `extensible` names the lists in it that may gain items without changing earlier trials.
    trials : list of dict
        Those with the same `features_key` are next to each other.
    own_parts : list
        The user's own functions and estimators, whose code is sent to the workers.
    work : int
        The size of one trial, in rows, which decides whether processes are worth starting.
    worker_bytes : int
        About how much memory a trial takes.
    """

    manifest: dict[str, Any]
    trials: list[Trial]
    own_parts: list[Any]
    work: int
    worker_bytes: int

    def prepare(self) -> None:
        """Do once the work that this machine's workers would otherwise each do."""

    def features_key(self, trial: Trial) -> Hashable:
        """Equal for trials that use the same feature matrix."""

    def run_trial(self, trial: Trial) -> TrialResult:
        """Run one trial."""
