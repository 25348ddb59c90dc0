"""The figures in docs/measures.md: how close shares and differences come to a corpus's labels.

The loop, the model and the estimator are a project's, but no project file is written.

Usage: python experiments/measures.py [SEEDS] [CORPUS]...
"""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from common import print_markdown
from ppi_py import ppi_mean_ci
from scipy.stats import binomtest, linregress

from activedac.active.dimensions import PoolDimension
from activedac.active.history import History
from activedac.active.loop import Loop
from activedac.dialogue import NO_ACT, Utterances
from activedac.guesses import Guesses
from activedac.models.building import make_features
from activedac.models.fitting import fit
from activedac.models.labels import Labels
from activedac.models.pool import Pool
from activedac.project.measures.intervals import GroupShares
from activedac.project.quality.cross_prediction import cross_predict
from activedac.project.quality.sample import Sample
from activedac.project.quality.shares import SAMPLED, Shares
from activedac.project.settings import Settings
from activedac.scheme import Dimension

ANSWERS, BATCH, RARE = 500, 90, 0.02
# Each corpus's file, and the column of its acts.
CORPORA = {
    "maptask": ("maptask.csv", "act"),
    "talkmoves": ("talkmoves.csv", "teacher_move"),
    "casino": ("casino.csv", "act"),
    "guessed-maptask": ("guessed/maptask.csv", "act"),
    "guessed-switchboard": ("guessed/switchboard.csv", "act"),
    "guessed-banking77": ("guessed/banking77.csv", "act"),
}


@dataclass
class Case:
    """A corpus with its true answers, which are empty where nobody is asked, and its groups."""

    pool: Pool
    dimension: Dimension
    answers: np.ndarray
    groups: np.ndarray
    guesses: dict[str, list[Guesses]]

    @classmethod
    def read(cls, name: str) -> Case:
        file, column = CORPORA[name]
        path = Path(os.environ["ACTIVEDAC_DATA"], "files", file)
        table = pd.read_csv(path, dtype=str, keep_default_na=False)
        spoken = Utterances.of(table["text"], table.get("dialogue"), table.get("speaker"))
        features = make_features(Settings())
        pool = Pool(features.fit_transform(spoken), features.block_columns, spoken)
        dimension, answers = Dimension(several=name == "casino"), table[column].to_numpy(object)
        if "maptask" in name:  # The third character tells whether the two could see each other.
            groups = table["dialogue"].str[2]
        else:
            groups = table.get("year", table.get("orientation", table.get("speaker")))
        groups = np.zeros(len(table), int) if groups is None else pd.factorize(groups)[0]
        guesses = {}
        if "guess" in table:
            cells = table["guess"].where(table["guess"].isin(answers), "").to_numpy(object)
            for kind, given in (
                ("", cells),
                ("useless", np.random.default_rng(0).permutation(cells)),
            ):
                guesses[kind] = [Guesses.of("guess", dimension, given)]
        return cls(pool, dimension, answers, np.where(answers == NO_ACT, -1, groups), guesses)

    def simulate(self, design: str, seed: int) -> Shares:
        """The estimator after 500 answers: all drawn and even across groups, or a tenth drawn."""
        rng, applies = np.random.default_rng(seed), self.groups >= 0
        strata = self.groups if "even" in design else np.where(applies, 0, -1)
        ranks = pd.Series(rng.random(len(strata))).groupby(strata).rank().to_numpy()
        levels = np.where(applies, ranks - rng.random(len(ranks)), np.inf)
        order, asked, drawn = np.argsort(levels), [], []
        guesses = self.guesses.get("useless" if "useless" in design else "", [])
        settings = Settings(seed=seed)
        asking = [PoolDimension(self.dimension, applies, guesses)]
        loop, history = (
            Loop(self.pool, settings.for_loop(), None, None, asking),
            History(len(ranks)),
        )
        while len(asked) < ANSWERS:
            if "even" not in design:
                history.ask(batch := loop.propose(history.without(np.array(drawn, int)), BATCH))
                asked += batch.rows
                for row in batch.rows:
                    history.answer(row, self.answers[row])
            if "searches" in design and len(asked) == 3 * BATCH + 20:
                text = pd.Series(self.pool.utterances.text)
                hits = np.flatnonzero(text.str.contains("okay|yes|right|thank") & applies)
                hits = hits[~np.isin(hits, asked)][:100]
                history, asked = history.without(hits), [*asked, *hits]
            count = ANSWERS if "even" in design else BATCH // 9
            drawn += (new := order[~np.isin(order, asked)][:count].tolist())
            asked += new
        return self._estimator(asked, drawn, levels, strata, guesses)

    def _estimator(
        self, asked: list[int], drawn: list[int], levels: np.ndarray, strata: np.ndarray, guesses
    ) -> Shares:
        rows, several = np.arange(len(levels)), self.dimension.several
        positions, sizes = np.full(len(rows), np.inf), np.bincount(strata[strata >= 0])
        positions[asked] = np.arange(len(asked)) + 1
        sample = Sample.of(levels, strata, ([0], sizes[None]), positions, np.isin(rows, drawn))
        is_known = np.isfinite(positions)
        labels = Labels.of(np.where(is_known, self.answers, NO_ACT), drawn, several)
        model = fit(self.pool, labels, Settings(), guesses=guesses, applies=self.groups >= 0)
        acts, truth = self.truth()
        table = cross_predict(model, acts)
        return Shares(acts, table, truth & is_known[:, None], is_known, sample, several)

    def truth(self) -> tuple[list[str], np.ndarray]:
        """The acts, and a table of rows by acts."""
        labels = Labels.of(self.answers, several=self.dimension.several)
        table = np.zeros((len(self.answers), len(labels.acts)), dtype=bool)
        columns = np.arange(len(labels.acts))
        table[labels.rows] = (
            labels.classes if labels.several else labels.classes[:, None] == columns
        )
        return list(labels.acts), table


def trial(case: Case, design: str, seed: int) -> Iterator[dict[str, object]]:
    """A line for each act's share in each group, and for its difference between the first two."""
    shares, truth, count = case.simulate(design, seed), case.truth()[1], case.groups.max() + 1
    found = GroupShares(shares, case.groups, count, np.arange(len(truth)))
    true = np.array([truth[case.groups == group].mean(axis=0) for group in range(count)])
    _, low, high, *_, basis = found.estimates
    for group in np.flatnonzero(basis == SAMPLED):
        rows, is_drawn = case.groups == group, shares.sample.is_drawn
        for act in np.flatnonzero(true[group]):
            given, chances = truth[rows & is_drawn, act] * 1.0, shares.probabilities[:, act]
            alone = binomtest(int(given.sum()), len(given)).proportion_ci(method="wilson")
            others = chances[rows & ~shares.is_known].astype(float)
            ppi = np.ravel(ppi_mean_ci(given, chances[rows & is_drawn].astype(float), others, 0.05))
            yield {
                "kind": "rare" if true[group, act] < RARE else "common",
                "held": low[group, act] <= true[group, act] <= high[group, act],
                "width": high[group, act] - low[group, act],
                "alone": alone.high - alone.low,
                "ppi": ppi[1] - ppi[0],
                "ppi_held": ppi[0] <= true[group, act] <= ppi[1],
            }
    if count > 1:
        pair = np.argsort(-np.bincount(case.groups + 1)[1:])[:2, None]
        ends = {name: values[0] for name, values in found.differences(*pair).items()}
        for act, gap in enumerate(np.subtract(*true[pair[:, 0]])):
            held = ends["low"][act] <= gap <= ends["high"][act]
            yield {"kind": "gap", "held": held, "true": gap, "found": ends["difference"][act]}


def summary(lines: pd.DataFrame) -> list[str]:
    gaps, shares = lines[lines["kind"] == "gap"], lines[lines["kind"] != "gap"]
    held, slope = lines.groupby("kind")["held"].mean(), ""
    if len(gaps):
        line = linregress(gaps["true"], gaps["found"])
        slope = f"{line.slope:.2f} ± {2 * line.stderr:.2f}"
    return [
        slope,
        *(f"{held[kind]:.1%}" if kind in held else "" for kind in ("common", "rare", "gap")),
        *(f"{shares['width'].mean() / shares[other].mean():.2f}" for other in ("alone", "ppi")),
        f"{shares['ppi_held'].mean():.0%}",
    ]


def rows(seeds: int, names: list[str]) -> Iterator[list[str]]:
    for name in names:
        case, more = (
            Case.read(name),
            {"maptask": ["searches"], "guessed-maptask": ["even, useless"]},
        )
        for design in ("even", *["default"] * (not case.guesses), *more.get(name, [])):
            lines = [line for seed in range(seeds) for line in trial(case, design, seed)]
            yield [name, design, *summary(pd.DataFrame(lines))]


if __name__ == "__main__":
    seeds = int(sys.argv[1]) if sys.argv[1:] else 20
    header = [
        "Corpus",
        "Sample",
        "Slope",
        "Held",
        "Under 2%",
        "Differences",
        "Width / answers alone",
    ]
    header += ["Width / ppi-python", "ppi-python held"]
    print_markdown(
        f"{ANSWERS} answers, {seeds} seeds", header, rows(seeds, sys.argv[2:] or [*CORPORA])
    )
