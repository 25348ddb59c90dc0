"""The features that a model's settings ask for."""

from pathlib import Path

from activedac.features.settings import FeatureSettings
from activedac.features.transformer import DialogueFeatures
lazy from activedac.models.start_from import StartFrom
lazy from activedac.models.storage import read_model


def make_features(settings: FeatureSettings) -> DialogueFeatures:
    """An unfitted transformer with every block that the settings ask for."""
    if not settings.start_from:
        return DialogueFeatures.from_settings(settings)
    path = Path(settings.start_from).expanduser()
    block = StartFrom(read_model(path), path.read_bytes(), settings)
    return DialogueFeatures.from_settings(settings, [block])
