"""The encoders and starting models that a study's settings name."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import numpy as np

from activedac.dialogue import Utterances
from activedac.models.overlap import seen_in_training
from activedac.models.settings import ModelSettings
from activedac.studies.folder import checksum
from activedac.wording import counted
lazy from activedac.features.encoder import encode_ahead
lazy from activedac.features.pretrained import Encoder
lazy from activedac.models.storage import read_model


def pretrained_versions(models: Sequence[ModelSettings]) -> list[str]:
    """Each one's name and version, so that a folder never mixes the trials of two versions."""
    versions = [f"{name} {Encoder.find(name).revision}" for name in _named(models, "encoder")]
    for name in _named(models, "start_from"):
        read_model(path := Path(name).expanduser())  # refuses what is not a model
        versions.append(f"{name} {checksum(path)}")
    return versions


def encode_texts(models: Sequence[ModelSettings], texts: Collection[str]) -> None:
    """Fill each encoder's cache, so that no worker has to load the encoder."""
    for name in _named(models, "encoder"):
        encode_ahead(name, texts)


def overlap_remarks(models: Sequence[ModelSettings], utterances: Utterances) -> list[str]:
    """A warning for each starting model that was trained on some of these utterances."""
    remarks, rows = [], np.arange(len(utterances))
    for name in _named(models, "start_from"):
        known = read_model(Path(name).expanduser()).fingerprints
        if known is not None and (seen := seen_in_training(known, utterances, rows).sum()):
            remarks.append(
                f"{name} was trained on {counted(seen, 'utterance')} of this data, so the scores "
                "with it are too high."
            )
    return remarks


def _named(models: Iterable[ModelSettings], setting: str) -> list[str]:
    return list(dict.fromkeys(filter(None, (getattr(model, setting) for model in models))))
