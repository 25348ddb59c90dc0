"""Dihana with its first-level tags, as distributed in MIAM."""

from activedac.dialogue import Corpus
from activedac.readers.assemble import assemble
from activedac.readers.corpora.download import corpus_files
from activedac.readers.corpora.published import join_splits, read_published
from activedac.readers.options import ReadOptions

DIHANA_BATCH_SIZE = 50
_COLUMNS = {
    "Speaker": "speaker",
    "Utterance": "text",
    "Dialogue_Act": "act",
    "Dialogue_ID": "dialogue",
}


def read_dihana(options: ReadOptions) -> Corpus:
    by_speaker = options.choose_tagset("dihana", {"11": False, "16": True})
    parts = []
    for path in corpus_files(options, "dihana/"):
        part, split = read_published(path, _COLUMNS), path.stem.replace("dev", "val")
        # An id is unique only within its file.
        parts.append(part.assign(dialogue=f"{split}-" + part["dialogue"], split=split))
    table = join_splits(parts)
    if by_speaker:
        table["act"] = table["speaker"] + ":" + table["act"]
    return assemble("dihana", table, batch_size=DIHANA_BATCH_SIZE)
