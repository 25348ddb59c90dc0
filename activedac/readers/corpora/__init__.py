"""The registry of published corpora. A new corpus is one module and one entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from activedac.dialogue import Corpus
from activedac.readers.corpora import demo, dia, dihana, emotyda, mrda, switchboard
from activedac.readers.options import ReadOptions


@dataclass(frozen=True)
class NamedCorpus:
    """How to read a corpus, and the tag set that multi-task studies of it use by default."""

    read: Callable[[ReadOptions], Corpus]
    multitask_tagset: str | None = None


CORPORA = {
    "demo": NamedCorpus(demo.read_demo),
    "switchboard": NamedCorpus(switchboard.read_switchboard),
    "dihana": NamedCorpus(dihana.read_dihana),
    "mrda": NamedCorpus(mrda.read_mrda),
    "emotyda": NamedCorpus(emotyda.read_emotyda, multitask_tagset="8"),
    "meld": NamedCorpus(emotyda.read_meld),
}
# A user's own copy of a corpus: the test that recognises its path, and its reader.
LOCAL_COPIES: dict[Callable[[Path], bool], Callable[[ReadOptions, Path], Corpus]] = {
    switchboard.is_switchboard: switchboard.read_switchboard,
    dia.is_dia: dia.read_dia,
}


def multitask_tagset(data: str) -> str | None:
    """The tag set that multi-task studies of a named corpus use by default, if it has one."""
    corpus = CORPORA.get(data.lower())
    return corpus.multitask_tagset if corpus else None
