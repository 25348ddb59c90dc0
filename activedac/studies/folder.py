"""A results folder. It belongs to one study, so that nothing is mixed in or overwritten."""

import hashlib
import json
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from activedac.errors import UserError
from activedac.files import atomic_path
from activedac.studies.study import Trial, TrialResult

FORMAT_VERSION = 2
MANIFEST, TRIALS = "settings.json", "trials"
_EXTENSIBLE_IN_FORMAT_1 = ["strategy", "batch_size", "before", "cost", "folds_run", "own_parts"]


def short_hash(content: Any) -> str:
    """Twelve hex digits that identify JSON content."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]


def default_path(manifest: dict[str, Any]) -> Path:
    """A folder of its own for each combination of data and settings."""
    stem = re.sub(r"\W+", "-", Path(manifest["data"]["name"]).stem).strip("-")[:40]
    return Path("results") / f"{stem}-{short_hash(manifest['settings'])[:8]}"


def write_json(path: Path, content: Any, indent: int | None = None) -> None:
    """Write the whole file or nothing."""
    with atomic_path(path) as partial:
        partial.write_text(json.dumps(content, indent=indent, allow_nan=False), encoding="utf-8")


@dataclass(frozen=True)
class ResultsFolder:
    """A manifest, a JSON file for each finished trial, and the tables and figures made of them."""

    path: Path
    manifest: dict[str, Any]

    @classmethod
    def open(cls, path: Path) -> Self:
        """Read a folder of this format or an earlier one."""
        try:
            manifest = json.loads((path / MANIFEST).read_bytes())
            newer = manifest["format_version"] > FORMAT_VERSION
            manifest["settings"].keys()
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise UserError(
                f"{path / MANIFEST} is missing, damaged or not activedac's. Choose another folder."
            ) from error
        if newer:
            raise UserError(f"{path} was written by a newer activedac. Upgrade to open it.")
        return cls(path, {"extensible": _EXTENSIBLE_IN_FORMAT_1} | manifest)

    @classmethod
    def claim(
        cls, path: Path, manifest: dict[str, Any], outputs: Sequence[str], overwrite: bool
    ) -> Self:
        """Record `manifest` in a folder, or refuse if it holds `outputs` of other settings."""
        manifest = json.loads(json.dumps({"format_version": FORMAT_VERSION, **manifest}))
        if path.exists() and not path.is_dir():
            raise UserError(f"{path} is a file. Give `out` a folder.")
        present = [path / name for name in (*outputs, TRIALS) if (path / name).exists()]
        ours = (path / MANIFEST).exists()
        if present and not ours:
            raise UserError(
                f"{present[0]} exists and is not an activedac result. Choose another `out`."
            )
        stored = cls.open(path).manifest["settings"] if ours else {}
        if overwrite:
            for old in present:
                shutil.rmtree(old) if old.is_dir() else old.unlink()
        elif present and (changed := _changed_settings(stored, manifest)):
            raise UserError(
                f"{path} holds results of other settings or data ({', '.join(changed[:4])}). "
                "Choose another `out`, or replace them with `overwrite=True`."
            )
        write_json(path / MANIFEST, manifest, indent=2)
        # Workers are reused between calls, and stay in the directory that they started in.
        return cls(path.absolute(), manifest)

    def save_trial(self, result: TrialResult) -> None:
        """Keep a finished trial."""
        write_json(self._trial_path(result["trial"]), result)

    def load_trial(self, trial: Trial) -> TrialResult | None:
        """The trial's result, or None if it has yet to run or its file is damaged."""
        try:
            return json.loads(self._trial_path(trial).read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def _trial_path(self, trial: Trial) -> Path:
        """The name hashes the settings, so that a trial of other settings is never picked up."""
        settings, extensible = self.manifest["settings"], self.manifest["extensible"]
        fixed = {name: value for name, value in settings.items() if name not in extensible}
        return self.path / TRIALS / f"fold{trial['fold']}-{short_hash([fixed, trial])}.json"


def _changed_settings(stored: dict[str, Any], manifest: dict[str, Any]) -> list[str]:
    settings = manifest["settings"]

    def is_kept(name: str) -> bool:
        if name in manifest["extensible"] and isinstance(stored.get(name), list):
            return all(item in settings[name] for item in stored[name])
        return stored.get(name) == settings.get(name)

    return [name for name in settings | stored if not is_kept(name)]
