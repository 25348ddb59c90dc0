"""Sparse features of utterances in their dialogue."""

from activedac.features.analysis import Analysis, analyse
from activedac.features.transformer import DialogueFeatures, check_feature_settings

__all__ = ["Analysis", "DialogueFeatures", "analyse", "check_feature_settings"]
