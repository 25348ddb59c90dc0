"""How often a bandit played each arm over time, as in figure 3 of He, Chen and Schuller."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from activedac.report.style import line_style

WINDOW = 30


def draw_shares(axes: Axes, runs: Sequence[Sequence[str]], arms: Sequence[str], step: str) -> None:
    """Each arm's share of the last `WINDOW` choices, averaged over `runs`."""
    for index, arm in enumerate(arms):
        played = pd.DataFrame(
            [np.equal(np.array(run, dtype=object), arm) for run in runs], dtype=float
        )
        share = 100 * played.mean().rolling(WINDOW, min_periods=1).mean()
        axes.plot(share.index + 1, share, label=arm, markevery=0.12, **line_style(index))
    axes.set(xlabel=step, ylabel=f"Share of the last {WINDOW} choices (%)", ylim=(-2, 102))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
