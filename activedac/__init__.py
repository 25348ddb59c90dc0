"""Active learning for dialogue act classification."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Public name: its module, which is imported on first use so that the command starts quickly.
_EXPORTS = {
    "DialogueActClassifier": "classifier",
    "LiveTagger": "classifier",
    "load_model": "classifier",
    "compare": "api",
    "load_corpus": "api",
    "load_results": "api",
    "DialogueFeatures": "features",
    "Query": "strategies",
    "UserError": "errors",
}
__all__ = sorted(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *_EXPORTS])
