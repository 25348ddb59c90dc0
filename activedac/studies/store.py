"""Finished trials on disk, one JSON file each."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from activedac.studies.directory import short_hash, write_json
from activedac.studies.study import SWEPT, Trial

TRIALS = "trials"
# A study may gain these without changing what its earlier trials mean.
GROWING = (*SWEPT, "folds_run", "own_parts")


@dataclass(frozen=True)
class TrialStore:
    """A file's name hashes the settings, so a trial of other settings is never picked up."""

    directory: Path | None
    settings: dict[str, Any]

    def _path(self, trial: dict[str, Any]) -> Path | None:
        fixed = {name: value for name, value in self.settings.items() if name not in GROWING}
        name = f"fold{trial['fold']}-{short_hash([fixed, trial])}.json"
        return self.directory / TRIALS / name if self.directory else None

    def save(self, result: dict[str, Any]) -> None:
        if path := self._path(result["trial"]):
            write_json(path, result)

    def load(self, trial: Trial) -> dict[str, Any] | None:
        """The trial's result, or None if it has yet to run or its file is damaged."""
        path = self._path(asdict(trial))
        try:
            return json.loads(path.read_bytes()) if path else None
        except (FileNotFoundError, ValueError):
            return None
