"""How often a bandit played each arm over time, as in figure 3 of He, Chen and Schuller."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

WINDOW = 30
SHARE_TITLE = f"Share of the last {WINDOW} choices (%)"


def draw_shares(
    axes: Axes, choices: Sequence[Sequence[str]], styles: Mapping[str, Mapping[str, Any]]
) -> None:
    """Each arm's share of the last `WINDOW` choices, averaged over the trials in `choices`.

    `styles` gives each arm's label and look.
    """
    for arm, style in styles.items():
        played = pd.DataFrame([np.array(one, dtype=object) == arm for one in choices], dtype=float)
        share = 100 * played.mean().rolling(WINDOW, min_periods=1).mean()
        axes.plot(share.index + 1, share, markevery=0.12 if len(share) > 10 else 1, **style)
    axes.set_ylim(-2, 102)
    axes.locator_params("x", integer=True, min_n_ticks=1)
