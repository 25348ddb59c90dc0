import numpy as np
import pytest

from activedac.report.curves.comparison import Comparison
from activedac.studies.curves.sweep import trials_of


@pytest.fixture(scope="session")
def made_up():
    """A function that gives results of a sweep, whose settings differ by about `effect`."""

    def results(strategies, batch_sizes, folds=5, seed=0, effect=0.02, before=(2,)):
        rng, budgets = np.random.default_rng(seed), [100, 200, 300, 400, 500]
        sweep = {"strategy": strategies, "batch_size": batch_sizes, "before": before}
        trials, levels = [], {}
        for trial in trials_of(sweep, range(folds)):
            key = tuple(trial[name] for name in sweep)
            level, noise = levels.setdefault(key, rng.normal(0, [effect, 0]) + [0, rng.random()])
            scores = np.linspace(0.5, 0.8, 5) + level + rng.normal(0, 0.04 * noise**3)
            points = [
                dict.fromkeys(["accuracy", "macro_f1", "uar"], score) | {"labels": labels}
                for labels, score in zip(budgets, scores, strict=True)
            ]
            played = ["random", "margin"] * (trial["strategy"] == "bandit")
            trials.append(
                {"trial": trial, "points": points, "played": played, "confusion": [[0, 0, 999]]}
            )
        fixed = {"folds_run": list(range(folds)), "seed_size": 100, "arms": ["random", "margin"]}
        manifest = {
            "settings": sweep | fixed,
            "extensible": list(sweep),
            "data": {"name": "made up", "acts": []},
            "budgets": budgets,
            "passive": "random",
            "target": None,
        }
        return Comparison(manifest, trials)

    return results
