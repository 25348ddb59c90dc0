"""Active learning for dialogue act classification."""

from activedac.version import __version__ as __version__
lazy from activedac.active.strategies import Query
lazy from activedac.api import compare, load_corpus, load_results
lazy from activedac.errors import UserError
lazy from activedac.features.transformer import DialogueFeatures
lazy from activedac.models.estimator import DialogueActClassifier, load_model
lazy from activedac.models.live import LiveTagger
lazy from activedac.project import Project
lazy from activedac.report.evaluation.api import evaluate

__all__ = [
    "DialogueActClassifier",
    "DialogueFeatures",
    "LiveTagger",
    "Project",
    "Query",
    "UserError",
    "compare",
    "evaluate",
    "load_corpus",
    "load_model",
    "load_results",
]
