"""A labelling project: utterances, acts, batches and answers in one SQLite file."""

from pathlib import Path

from activedac.project.records import Conflict, UnknownRow
from activedac.project.settings import Settings
lazy from activedac.dialogue import Corpus
lazy from activedac.project.project import Project

__all__ = ["Conflict", "Project", "Settings", "UnknownRow", "read_corpus"]


def read_corpus(path: str | Path) -> Corpus:
    """Every utterance of a project, with the acts that people gave and no predictions."""
    with Project.open(path) as project:
        return project.corpus()
