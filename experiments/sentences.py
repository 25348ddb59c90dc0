"""How well `--sentences` finds the corpora's own utterance boundaries: docs/data.md's table.

Each speaker's consecutive utterances are joined into one turn, which is then split again.
"""

import numpy as np
import pandas as pd
from common import print_markdown

from activedac.dialogue import Utterances
from activedac.readers import ReadOptions, load
from activedac.readers.sentence_ends import ends_sentence


def boundaries(texts: np.ndarray) -> set[int]:
    """Where each text ends, counted in the characters other than spaces since the first."""
    return set(np.cumsum([len("".join(text.split())) for text in texts]).tolist())


def scores(name: str, said: Utterances) -> list[str]:
    opens_turn = (said.dialogue[1:] != said.dialogue[:-1]) | (said.speaker[1:] != said.speaker[:-1])
    turns = pd.Series(said.text).groupby(np.cumsum([0, *opens_turn])).agg(" ".join).to_numpy()
    sentences = load(list(turns), ReadOptions(sentences=True)).utterances.text
    true, found = (boundaries(texts) - boundaries(turns) for texts in (said.text, sentences))
    right = len(true & found)
    marked = sum(map(ends_sentence, said.text[:-1][~opens_turn]))
    shares = (marked / len(true), right / len(true), right / len(found))
    return [name, f"{len(true):,}", *(f"{share:.1%}" for share in shares)]


if __name__ == "__main__":
    mrda = load("mrda")
    rows = [scores("mrda", mrda.utterances)]
    rows += (scores(f"mrda, {p}", mrda.utterances.take(mrda.parts == p)) for p in ("dev", "test"))
    rows += (scores(name, load(name).utterances) for name in ("dihana", "meld"))
    header = ["Corpus", "Boundaries within turns", "With a sentence mark", "Found", "Precision"]
    print_markdown("Sentence boundaries", header, rows)
