"""A model's file: a zip of `model.json` and NumPy arrays. Nothing in it is ever executed."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from activedac.dialogue import Utterances
from activedac.errors import UserError
from activedac.features.block import under_prefix, with_prefix
from activedac.features.speakers import SpeakerRoles
from activedac.features.transformer import DialogueFeatures
from activedac.models.archive import HEADER, read_arrays, read_header, write_archive
from activedac.models.audience import Audience
from activedac.models.description import describe_model
from activedac.models.head_storage import head_arrays, head_header, read_head
from activedac.models.known_words import KnownWords
from activedac.models.model import Model
from activedac.models.settings import ModelSettings
from activedac.models.start_from import StartFrom

FORMAT_VERSION = 3
_FORMAT = "activedac model"
_REMEDY = "Name a file that `activedac train` wrote."
# We don't compress, but someone may have. Beyond this, a file is built to exhaust memory.
_MOST_GROWTH, _ALWAYS_ALLOWED_BYTES = 10, 50_000_000
# The type of each part of a recipe that is no string, and that of its items.
_RECIPE_TYPES = {
    **dict.fromkeys(["dense_columns", "abbreviations", "not_acts", "guess_column"], (list, str)),
    **dict.fromkeys(["dimensions", "rules"], (list, dict)),
    **dict.fromkeys(["sentences", "numbers_only"], (bool, bool)),
    "answer_forms": (dict, str),
}


def save_model(model: Model, path: str | Path) -> None:
    """Write the model to exactly `path`, whole or not at all."""
    path = Path(path).expanduser()
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file, such as {path / 'acts.model'}.")
    write_archive(path, _header(model), _arrays(model))


def is_model(path: str | Path) -> bool:
    """Whether the file starts as a model does, whole or not."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        start = file.read(100)
    return start.startswith(b"PK") and HEADER.encode() in start


def read_model(path: str | Path) -> Model:
    """Open a model file of any format so far. An empty, damaged or newer one is a `UserError`."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise UserError(f"There is no model file {path}. Make one with `activedac train`.")
    size = path.stat().st_size
    if not zipfile.is_zipfile(path) and not is_model(path):
        raise UserError(f"{path} is {'no activedac model' if size else 'empty'}. {_REMEDY}")
    return _read(path, str(path), _MOST_GROWTH * size + _ALWAYS_ALLOWED_BYTES)


def _read(file: Path | io.BytesIO, name: str, most_bytes: int) -> Model:
    try:
        with zipfile.ZipFile(file) as archive:
            header = _upgraded(read_header(archive), name)
            return _assemble(header, read_arrays(archive, most_bytes))
    except UserError, MemoryError:
        raise
    # Damage can surface as nearly anything: in zipfile, json, NumPy or a kernel's type check.
    except Exception as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:100]
        raise UserError(
            f"The model {name} is damaged ({cause}). Restore a copy, or train it again."
        ) from error


def _header(model: Model) -> dict[str, Any]:
    return {
        "format": _FORMAT,
        "version": FORMAT_VERSION,
        "settings": asdict(model.settings),
        "heads": [head_header(head) for head in model.heads],
        "recipe": model.recipe,
        "had_speakers": model.had_speakers,
    }


def _arrays(model: Model) -> dict[str, np.ndarray]:
    arrays: dict[str, np.ndarray] = {}
    for number, head in enumerate(model.heads):
        arrays |= with_prefix(f"heads.{number}", head_arrays(head))
    if audience := model.audience:
        arrays |= with_prefix("audience", audience.roles.to_arrays() | {"speakers": audience.keys})
    if model.known_words:
        arrays["known_words"] = model.known_words.hashes
    if model.fingerprints is not None:
        arrays["fingerprints"] = model.fingerprints
    return arrays | with_prefix("features", model.features.to_arrays())


def _upgraded(header: dict[str, Any], name: str) -> dict[str, Any]:
    """The header as the current format has it."""
    if header.get("format") != _FORMAT:
        raise UserError(f"{name} is no activedac model. {_REMEDY}")
    if header["version"] > FORMAT_VERSION:
        raise UserError(
            f"{name} has model format {header['version']}, from a newer release; this one reads "
            f"up to {FORMAT_VERSION}. Upgrade activedac."
        )
    if header["version"] == 1:
        settings = header["features"] | {"cost": header["cost"], "solver": header["solver"]}
        header = header | {"settings": settings, "record": None}
    if header["version"] < 3:
        recipe = {name: header.get(name) for name in ("sentences", "abbreviations")} | {
            "dense_columns": header["dense_names"]
        }
        header = header | {"recipe": recipe, "heads": [header]}
    return header


def _checked_recipe(recipe: dict[str, Any]) -> dict[str, Any]:
    recipe = {name: value for name, value in recipe.items() if value}
    for name, value in recipe.items():
        kind, of_items = _RECIPE_TYPES.get(name, (str, str))
        if not isinstance(value, kind) or (
            isinstance(value, list) and set(map(type, value)) != {of_items}
        ):
            raise ValueError(f"the option {name} is malformed")
    return recipe


def _features(settings: ModelSettings, arrays: Mapping[str, np.ndarray]) -> DialogueFeatures:
    extra = []
    if settings.start_from:
        file = under_prefix(StartFrom.name, arrays)["model"].tobytes()
        # A model inside another may not grow at all on unpacking.
        source = _read(io.BytesIO(file), "that it started from", len(file))
        extra.append(StartFrom(source, file, settings))
    return DialogueFeatures.from_settings(settings, extra).load_arrays(arrays)


def _assemble(header: dict[str, Any], arrays: Mapping[str, np.ndarray]) -> Model:
    try:
        settings = ModelSettings(**header["settings"])
    except UserError as error:
        raise ValueError("the settings are malformed") from error
    # Before format 3 there was one head, whose arrays had no prefix.
    heads = tuple(
        read_head(own, arrays if header["version"] < 3 else under_prefix(f"heads.{number}", arrays))
        for number, own in enumerate(header["heads"])
    )
    audience = None
    if stored := under_prefix("audience", arrays):
        audience = Audience(stored["speakers"], SpeakerRoles.from_arrays(stored))
    counts = {len(head.roles) for head in heads if head.roles is not None}
    if counts and counts != {audience and audience.roles.count}:
        raise ValueError("the roles are malformed")
    model = Model(
        _features(settings, under_prefix("features", arrays)),
        heads,
        settings,
        _checked_recipe(header["recipe"]),
        KnownWords(arrays["known_words"]) if "known_words" in arrays else None,
        arrays.get("fingerprints"),
        bool(header.get("had_speakers", "features.roles.keys" in arrays)),
        audience,
    )
    # A trial finds parts that don't fit together now, and not in the middle of someone's work.
    trial = Utterances.of(["Hello?"], None, ["?"], np.zeros((1, model.features.numeric_width)))
    if not np.isfinite(model.probabilities(trial)).all():
        raise ValueError("its scores are not numbers")
    describe_model(model)
    return model
