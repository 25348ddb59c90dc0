"""A results folder belongs to one set of settings, so nothing is mixed in or overwritten."""

import hashlib
import json
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from activedac.errors import UserError
from activedac.files import atomic_path

FORMAT_VERSION = 1
MANIFEST = "settings.json"


def short_hash(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]


def default_directory(name: str, settings: dict[str, Any]) -> Path:
    """A folder of its own for each combination of data and settings."""
    stem = re.sub(r"\W+", "-", Path(name).stem).strip("-")[:40]
    return Path("results") / f"{stem}-{short_hash(settings)[:8]}"


def write_json(path: Path, content: Any, indent: int | None = None) -> None:
    with atomic_path(path) as partial:
        partial.write_text(json.dumps(content, indent=indent, allow_nan=False), encoding="utf-8")


def read_manifest(directory: Path) -> dict[str, Any]:
    path = directory / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
        newer = manifest["format_version"] > FORMAT_VERSION
        manifest["settings"].keys()
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(
            f"{path} is missing, damaged or not activedac's. Choose another folder."
        ) from error
    if newer:
        raise UserError(f"{directory} was written by a newer activedac. Upgrade to open it.")
    return manifest


def claim_directory(
    directory: Path,
    settings: dict[str, Any],
    outputs: Sequence[str],
    overwrite: bool = False,
    may_grow: Sequence[str] = (),
    notes: dict[str, Any] | None = None,
) -> None:
    """Record `settings` in `directory`, or refuse if it holds `outputs` of other settings.

    The lists named in `may_grow` may gain items. `notes` are stored but not compared.
    """
    settings = json.loads(json.dumps(settings))
    if directory.exists() and not directory.is_dir():
        raise UserError(f"{directory} is a file. Give `out` a folder.")
    present = [directory / name for name in outputs if (directory / name).exists()]
    ours = (directory / MANIFEST).exists()
    if present and not ours:
        raise UserError(
            f"{present[0]} exists and is not an activedac result. Choose another `out`."
        )
    stored = read_manifest(directory)["settings"] if ours else {}
    if overwrite:
        for path in present:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    elif present:
        changed = [
            name
            for name in settings | stored
            if stored.get(name) != settings.get(name)
            and not (
                name in may_grow
                and all(item in settings[name] for item in stored.get(name, [None]))
            )
        ]
        if changed:
            raise UserError(
                f"{directory} holds results of other settings or data ({', '.join(changed[:4])}). "
                "Choose another `out`, or replace them with `overwrite=True`."
            )
    manifest = {"format_version": FORMAT_VERSION, "settings": settings, **(notes or {})}
    write_json(directory / MANIFEST, manifest, indent=2)
