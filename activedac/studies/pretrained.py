"""The encoders and starting models that a study's settings name."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from activedac.features.encoder import encode_ahead
from activedac.features.pretrained import Encoder
from activedac.models.settings import ModelSettings
from activedac.models.storage import read_model
from activedac.studies.folder import checksum


def pretrained_versions(models: Sequence[ModelSettings]) -> list[str]:
    """Each one's name and version, so that a folder never mixes the trials of two versions."""
    versions = [f"{name} {Encoder.find(name).revision}" for name in _named(models, "encoder")]
    for name in _named(models, "start_from"):
        read_model(path := Path(name).expanduser())  # refuses what is not a model
        versions.append(f"{name} {checksum(path)}")
    return versions


def encode_texts(models: Sequence[ModelSettings], texts: Sequence[str]) -> None:
    """Fill each encoder's cache, so that no worker has to load the encoder."""
    for name in _named(models, "encoder"):
        encode_ahead(name, texts)


def _named(models: Iterable[ModelSettings], setting: str) -> list[str]:
    return list(dict.fromkeys(filter(None, (getattr(model, setting) for model in models))))
