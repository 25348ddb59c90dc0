"""The named corpora that are plain tables: the demo, Dihana and MRDA."""

import csv
from pathlib import Path

import pandas as pd

from activedac.dialogue import Corpus
from activedac.readers.assemble import ROLES, assemble
from activedac.readers.download import corpus_files
from activedac.readers.options import ReadOptions
from activedac.readers.published import read_published

DIHANA_BATCH_SIZE = 50
_SPLITS = {"train": "train", "dev": "val", "val": "val", "test": "test"}
_DIHANA_COLUMNS = {
    "Speaker": "speaker",
    "Utterance": "text",
    "Dialogue_Act": "act",
    "Dialogue_ID": "dialogue",
}
_MRDA_FIELDS = ["speaker", "text", "basic", "general", "full"]
_MRDA_TAGSETS = {
    **{"basic": "basic", "general": "general", "full": "full"},
    **{"5": "basic", "12": "general", "52": "full"},
}


def read_demo(options: ReadOptions) -> Corpus:
    options.choose_tagset("demo", {"default": None})
    table = read_published(Path(__file__).with_name("demo.csv"), {role: role for role in ROLES})
    return assemble("demo", table, batch_size=20)


def read_dihana(options: ReadOptions) -> Corpus:
    by_speaker = options.choose_tagset("dihana", {"11": False, "16": True})
    parts = []
    for path in corpus_files(options, "dihana/"):
        part, split = read_published(path, _DIHANA_COLUMNS), _SPLITS[path.stem]
        # An id is unique only within its file.
        parts.append(part.assign(dialogue=f"{split}-" + part["dialogue"], split=split))
    table = _in_split_order(parts)
    if by_speaker:
        table["act"] = table["speaker"] + ":" + table["act"]
    return assemble("dihana", table, batch_size=DIHANA_BATCH_SIZE)


def read_mrda(options: ReadOptions) -> Corpus:
    level = options.choose_tagset("mrda", _MRDA_TAGSETS)
    columns = {"speaker": "speaker", "text": "text", level: "act"}
    parts = [
        read_published(path, columns, sep="|", names=_MRDA_FIELDS, quoting=csv.QUOTE_NONE).assign(
            dialogue=path.stem, split=path.parent.name
        )
        for path in corpus_files(options, "mrda/")
    ]
    return assemble("mrda", _in_split_order(parts))


def _in_split_order(parts: list[pd.DataFrame]) -> pd.DataFrame:
    parts = sorted(parts, key=lambda part: list(_SPLITS).index(part["split"].iloc[0]))
    return pd.concat(parts, ignore_index=True)[[*ROLES, "split"]]
