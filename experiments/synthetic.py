"""Made-up data in which one auxiliary task is known to help and another to harm."""

import numpy as np
import pandas as pd

_ACTS, _CUE_WORDS, _FILLER_WORDS = 4, 240, 30


def synthetic_table(seed: int, rows: int = 3000, labelled: int = 500) -> pd.DataFrame:
    """One cue word decides the act, and the labelled rows are too few to show every cue.

    `helpful` gives the act under other names on every row, wrong one time in ten. `harmful` does
    the same for six cues in ten, which wins it the act's evidence, and misleads on the others.
    """
    rng = np.random.default_rng(seed)
    cues = rng.integers(_CUE_WORDS, size=rows)
    fillers = rng.integers(_FILLER_WORDS, size=(rows, 2))
    acts = cues % _ACTS
    noisy = np.where(rng.random(rows) < 0.1, (acts + rng.integers(1, _ACTS, rows)) % _ACTS, acts)
    misled = (acts + (rng.random(_CUE_WORDS) < 0.4)[cues] * (1 + cues // _ACTS % 3)) % _ACTS
    return pd.DataFrame(
        {
            "text": [f"w{a} w{b} cue{cue}" for (a, b), cue in zip(fillers, cues, strict=True)],
            "act": [f"act{act}" if row < labelled else "" for row, act in enumerate(acts)],
            "helpful": [f"kind{kind}" for kind in noisy],
            "harmful": [f"kind{kind}" for kind in misled],
        }
    )
