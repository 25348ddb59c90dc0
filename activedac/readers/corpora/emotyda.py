"""EMOTyDA: acts on IEMOCAP, joined to its ratings and acoustic statistics, and on MELD."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT, Corpus, PublishedSplit
from activedac.readers.assemble import assemble
from activedac.readers.corpora.download import corpus_files
from activedac.readers.corpora.published import read_published, reporting_damage
from activedac.readers.options import ROLES, ReadOptions

_PAPER_SPLITS = {
    "12": PublishedSplit("utterance", validation_share=0.1, test_share=0.2),
    "8": PublishedSplit("utterance", validation_share=0.2, test_share=0.1),
}
_RARE_ACTS = ["ap", "oth", "g", "a"]
_EMOTIONS = {
    "ang": "anger",
    "sad": "sadness",
    "neu": "neutral",
    "fru": "frustration",
    "hap": "happiness",
    "exc": "happiness",
}
_ACT_COLUMNS = {"TURN": "id", "UTTERANCE": "text", "DA": "act", "EMOTION": "emotion"}
_RATINGS = {"Activation": "arousal", "Valence": "valence", "Dominance": "dominance"}
_MELD_COLUMNS = {
    "Dialogue_ID": "dialogue",
    "Speaker": "speaker",
    "Utterance": "text",
    "Emotion": "emotion",
    "Dialogue Act": "act",
}
_MELD_PUNCTUATION = str.maketrans("\x91\x92‘’\x93\x94\x85\x96\x97\xa0", "''''\"\"…–— ")


def read_emotyda(options: ReadOptions) -> Corpus:
    tagset = options.choose_tagset("emotyda", {"12": "12", "8": "8", "meld": "meld"})
    if tagset == "meld":
        return read_meld(options)
    acoustic, *paths = corpus_files(
        options, "emotyda/acoustic/", "emotyda/iemocap_", "emotyda/ratings/"
    )
    acts = pd.concat(read_published(p, _ACT_COLUMNS) for p in paths if p.parent.name != "ratings")
    ratings = pd.concat(
        read_published(path, {"Utterance_Id": "id", **_RATINGS})
        for path in paths
        if path.parent.name == "ratings"
    )
    with reporting_damage(acoustic.parents[1] / "ratings"):
        ratings = ratings.astype(dict.fromkeys(_RATINGS.values(), float))
    with reporting_damage(acoustic):
        statistics = np.load(acoustic, allow_pickle=False).astype(np.float32)
        if statistics.ndim != 2 or len(statistics) != len(ratings):
            raise ValueError(f"it should have a row for each of {len(ratings):,} rated utterances")

    # The acoustic rows follow the rated ids in ASCII order.
    ratings = ratings.sort_values("id").assign(acoustic_row=range(len(ratings)))
    table = acts.merge(ratings, on="id")
    acoustic_rows = table.pop("acoustic_row").to_numpy()
    # An id such as Ses01F_impro01_M000 is the dialogue, then the actor (M or F) and a number.
    table[["dialogue", "role"]] = table["id"].str.extract(r"(.*)_([FM])")
    table["session"] = table["id"].str[:5]
    table["speaker"] = table["session"] + table["role"]
    table["emotion"] = table["emotion"].map(_EMOTIONS).fillna("")
    if tagset == "8":
        table.loc[table["act"].isin(_RARE_ACTS) | (table["emotion"] == ""), "act"] = NO_ACT

    columns = {**{role: role for role in ROLES}, "speaker": "role"}
    order = ["id", *columns.values(), "emotion", "speaker", *_RATINGS.values(), "session"]
    corpus = assemble("emotyda", table[order], columns=columns)
    dense = statistics[acoustic_rows[corpus.table.index]]
    names = tuple(f"acoustic_{column}" for column in range(dense.shape[1]))
    utterances = replace(corpus.utterances, dense=dense)
    return replace(
        corpus, utterances=utterances, dense_names=names, published_split=_PAPER_SPLITS[tagset]
    )


def read_meld(options: ReadOptions) -> Corpus:
    options.choose_tagset("meld", {"12": None, "meld": None})
    table = read_published(corpus_files(options, "emotyda/MELD")[0], _MELD_COLUMNS)
    for role in ROLES:
        table[role] = table[role].map(_mended)
    return assemble("meld", table[[*ROLES, "emotion"]])


def _mended(text: str) -> str:
    """The published file is UTF-8, with Windows punctuation, that was once read as Mac Roman."""
    with suppress(UnicodeError):
        text = text.encode("mac_roman").decode("utf-8")
    return text.translate(_MELD_PUNCTUATION).strip()
