"""A results folder. It belongs to one study, so that nothing is mixed in or overwritten."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from activedac.errors import UserError
from activedac.files import atomic_path, check_output
from activedac.readers import write_table
from activedac.studies.options import RunOptions
from activedac.studies.study import Trial, TrialResult

FORMAT_VERSION = 3
MANIFEST, TRIALS = "settings.json", "trials"
_WRITER, _HASH_LENGTH = "study", 12
_EXTENSIBLE_IN_FORMAT_1 = ["strategy", "batch_size", "before", "cost", "folds_run", "own_parts"]
_FILES_IN_FORMAT_1 = (
    r"(curves|full|statistics|stopping|scores|baselines|classes|significance|epochs)\.csv"
    r"|(curves|batch_size|bandit|tasks|classes)\.png|summary\.json|report\.html"
)


def short_hash(content: Any) -> str:
    """A few hex digits that identify JSON content."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:_HASH_LENGTH]


def checksum(path: Path) -> str:
    """A few hex digits that identify a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:_HASH_LENGTH]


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
    force: bool = False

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
        cls, path: Path, manifest: dict[str, Any], outputs: Sequence[str], options: RunOptions
    ) -> Self:
        """Take a folder for a study that will write the files named in `outputs`.

        Results of other settings are replaced only with `overwrite`, and a file that the user
        edited or put there only with `force`.
        """
        if path.exists() and not path.is_dir():
            raise UserError(f"{path} is a file. Give `out` a folder.")
        manifest = json.loads(json.dumps({"format_version": FORMAT_VERSION, **manifest}))
        earlier = _earlier_manifest(path, options.force)
        folder = cls(path, manifest | {"files": earlier.get("files", {})}, options.force)
        results = [file for file in path.glob("*") if folder._is_unedited(file.name)]
        results += path.glob(f"{TRIALS}/fold*-{'?' * _HASH_LENGTH}.json")
        changed = _changed_settings(earlier["settings"], manifest) if earlier and results else []
        if changed and not (options.overwrite or options.force):
            raise UserError(
                f"{path} holds results of other settings or data ({', '.join(changed[:4])}). "
                "Choose another `out`, or replace them with `overwrite=True`."
            )
        for name in outputs:
            folder._check(name)
        if changed or options.overwrite:
            for file in results:
                file.unlink()
        write_json(path / MANIFEST, folder.manifest, indent=2)
        return folder

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """Yield a temporary path, which becomes the file `name` unless the user has edited that.

        Checksums are kept in the manifest, so that they hold when the folder is moved.
        """
        with atomic_path(self.path / name) as partial:
            yield partial
            self._check(name)
            self.manifest["files"][name] = checksum(partial)
            write_json(self.path / MANIFEST, self.manifest, indent=2)

    def write_table(self, name: str, table: pd.DataFrame) -> None:
        """Write `name`.csv."""
        with self.writing(f"{name}.csv") as partial:
            write_table(table, partial, for_excel=False)

    def _check(self, name: str) -> None:
        check_output(self.path / name, _WRITER, self.force or self._is_unedited(name))

    def _is_unedited(self, name: str) -> bool:
        recorded, file = self.manifest["files"].get(name), self.path / name
        return recorded is not None and file.is_file() and recorded == checksum(file)

    def save_trial(self, result: TrialResult) -> None:
        """Keep a finished trial."""
        write_json(self._trial_path(result["trial"]), result)

    def load_trial(self, trial: Trial) -> TrialResult | None:
        """The trial's result, or None if it has yet to run or its file is damaged."""
        try:
            return json.loads(self._trial_path(trial).read_bytes())
        except FileNotFoundError, ValueError:
            return None

    def _trial_path(self, trial: Trial) -> Path:
        """The name hashes the settings, so that a trial of other settings is never picked up."""
        settings, extensible = self.manifest["settings"], self.manifest["extensible"]
        fixed = {name: value for name, value in settings.items() if name not in extensible}
        return self.path / TRIALS / f"fold{trial['fold']}-{short_hash([fixed, trial])}.json"


def _earlier_manifest(path: Path, force: bool) -> dict[str, Any]:
    """The manifest that the folder holds, or an empty one."""
    try:
        manifest = ResultsFolder.open(path).manifest if (path / MANIFEST).exists() else {}
    except UserError:
        if force:
            return {}
        raise
    if manifest.get("format_version") == 1:  # It kept no checksums, so no edit can be seen.
        written = (f for f in path.iterdir() if re.fullmatch(_FILES_IN_FORMAT_1, f.name))
        manifest["files"] = {file.name: checksum(file) for file in written}
    return manifest


def _changed_settings(stored: dict[str, Any], manifest: dict[str, Any]) -> list[str]:
    settings = manifest["settings"]

    def is_kept(name: str) -> bool:
        if name in manifest["extensible"] and isinstance(stored.get(name), list):
            return all(item in settings[name] for item in stored[name])
        return stored.get(name) == settings.get(name)

    return [name for name in settings | stored if not is_kept(name)]
