"""A model's file: a zip of `model.json` and NumPy arrays. Nothing in it is ever executed."""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from activedac.dialogue import Utterances
from activedac.errors import UserError
from activedac.features.settings import FeatureSettings
from activedac.features.transformer import DialogueFeatures
from activedac.files import atomic_path
from activedac.models.calibration import Calibration
from activedac.models.model import Model

FORMAT_VERSION = 1
_FORMAT = "activedac model"
_HEADER = "model.json"
_FEATURES = "features."


def save_model(model: Model, path: str | Path) -> None:
    path = Path(path).expanduser()
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file, such as {path / 'acts.model'}.")
    header = {
        "format": _FORMAT,
        "version": FORMAT_VERSION,
        "features": {n: getattr(model.features, n) for n in ("features", "before", "after")},
        "acts": model.acts.tolist(),
        "dense_names": model.dense_names,
        "cost": model.cost,
        "solver": model.solver,
    }
    arrays = {"weights": model.weights, **vars(model.calibration)}
    arrays |= {_FEATURES + name: array for name, array in model.features.to_arrays().items()}
    with atomic_path(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        # A ZipInfo has a fixed date, so the same model always makes the same bytes.
        text = json.dumps(header, indent=1, default=lambda number: number.item())
        archive.writestr(zipfile.ZipInfo(_HEADER), text)
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as file:
                np.lib.format.write_array(file, np.ascontiguousarray(array), allow_pickle=False)


def is_model(path: str | Path) -> bool:
    """Whether the file starts as a model does, whole or not."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        start = file.read(100)
    return start.startswith(b"PK") and _HEADER.encode() in start


def read_model(path: str | Path) -> Model:
    path = Path(path).expanduser()
    if not path.is_file():
        raise UserError(f"There is no model file {path}. Make one with `activedac train`.")
    if not zipfile.is_zipfile(path) and not is_model(path):
        what = "no activedac model" if path.stat().st_size else "empty"
        raise UserError(f"{path} is {what}. Name a file that `activedac train` wrote.")
    try:
        with zipfile.ZipFile(path) as archive:
            header = _read_header(archive, path)
            arrays = {
                name.removesuffix(".npy"): _read_array(archive, name)
                for name in archive.namelist()
                if name.endswith(".npy")
            }
        return _assemble(header, arrays)
    except _OtherFile as error:
        raise UserError(str(error)) from None
    # Damage can surface as nearly anything: in zipfile, json, NumPy or a kernel's type check.
    except Exception as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:100]
        raise UserError(
            f"The model {path} is damaged ({cause}). Restore a copy, or train it again."
        ) from error


class _OtherFile(Exception):
    """A sound file, but not one that this release reads."""


def _read_header(archive: zipfile.ZipFile, path: Path) -> dict[str, Any]:
    header = json.loads(archive.read(_HEADER)) if _HEADER in archive.namelist() else {}
    if header.get("format") != _FORMAT:
        raise _OtherFile(f"{path} is no activedac model. Name a file that `activedac train` wrote.")
    if header["version"] > FORMAT_VERSION:
        raise _OtherFile(
            f"{path} has model format {header['version']}, from a newer release; this one reads "
            f"up to {FORMAT_VERSION}. Upgrade activedac."
        )
    return header


def _read_array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    with archive.open(name) as file:
        array = np.lib.format.read_array(file, allow_pickle=False)
        # The checksum is compared only at the end of the entry.
        if file.read(1) or array.dtype.kind not in "iuf" or np.isnan(array).any():
            raise ValueError(f"{name} is malformed")
    return np.ascontiguousarray(array)


def _assemble(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> Model:
    FeatureSettings(**header["features"])
    features = DialogueFeatures(**header["features"]).load_arrays(
        {
            name.removeprefix(_FEATURES): a
            for name, a in arrays.items()
            if name.startswith(_FEATURES)
        }
    )
    acts = header["acts"]
    if len(set(acts)) != len(acts) or not np.isfinite(arrays["weights"]).all():
        raise ValueError("the acts or weights are malformed")
    model = Model(
        features,
        arrays["weights"],
        np.array(acts, dtype=object if isinstance(acts[0], str) else None),
        Calibration(arrays["knots"], arrays["heights"]).checked(),
        tuple(map(str, header["dense_names"])),
        header["cost"],
        header["solver"],
    )
    # A trial finds arrays that don't fit together now, and not in the middle of someone's work.
    model.predict(Utterances.of(["Hello?"], dense=np.zeros((1, model.dense_width))))
    return model
