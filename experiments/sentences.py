"""How well `--sentences` finds the corpora's own utterance boundaries: docs/data.md's table.

Each speaker's consecutive utterances are joined into one turn, which is then split again.
"""

import numpy as np
import pandas as pd
from common import print_markdown

from activedac.readers import ReadOptions, load

CORPORA = ("mrda", "dihana", "meld")


def boundaries(texts: np.ndarray) -> set[int]:
    """Where each text ends, counted in the characters other than spaces since the first."""
    return set(np.cumsum([len("".join(text.split())) for text in texts]).tolist())


def scores(name: str) -> list[str]:
    said = load(name).utterances
    opens_turn = (said.dialogue[1:] != said.dialogue[:-1]) | (said.speaker[1:] != said.speaker[:-1])
    turns = pd.Series(said.text).groupby(np.cumsum([0, *opens_turn])).agg(" ".join).to_numpy()
    sentences = load(list(turns), ReadOptions(sentences=True)).utterances.text
    true, found = (boundaries(texts) - boundaries(turns) for texts in (said.text, sentences))
    right = len(true & found)
    return [name, f"{len(true):,}", f"{right / len(true):.1%}", f"{right / len(found):.1%}"]


if __name__ == "__main__":
    header = ["Corpus", "Boundaries within turns", "Found", "Precision"]
    print_markdown("Sentence boundaries", header, [scores(name) for name in CORPORA])
