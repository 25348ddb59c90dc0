"""A labelling project: utterances, acts, batches and answers in one SQLite file."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from activedac.project.settings import Settings
from activedac.project.store import Store

if TYPE_CHECKING:
    from activedac.dialogue import Corpus

__all__ = ["Settings", "Store", "read_corpus", "read_model_settings"]


def read_corpus(path: str | Path) -> "Corpus":
    """Every utterance of a project, with the acts that people gave and no predictions."""
    from activedac.project.corpus import stored_corpus

    with Store.open(path) as store:
        return stored_corpus(store)


def read_model_settings(path: str | Path) -> dict[str, Any]:
    """A project's `ModelSettings`, by name."""
    with Store.open(path, verify=False) as store:
        return store.settings().for_model()
