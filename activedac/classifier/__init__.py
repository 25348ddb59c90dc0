"""Trained models: the classifier, its file, and the live tagger."""

from activedac.classifier.calibration import Calibration, calibration_error
from activedac.classifier.estimator import DialogueActClassifier, load_model
from activedac.classifier.live import LiveTagger, Tag
from activedac.classifier.model import Model
from activedac.classifier.storage import is_model, save_model

__all__ = [
    "Calibration",
    "DialogueActClassifier",
    "LiveTagger",
    "Model",
    "Tag",
    "calibration_error",
    "is_model",
    "load_model",
    "save_model",
]
