"""The one step of active learning, shared by simulations and by people who label."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from activedac.active.dimensions import PoolDimension
from activedac.active.history import SEED, VALIDATION, Batch, History
from activedac.active.rewards import BanditReplay
from activedac.active.settings import VALIDATION_GAIN, LoopSettings
from activedac.active.skips import SkipModel
from activedac.active.strategies import (
    SEED_STRATEGIES,
    STRATEGIES,
    Query,
    check_scheme,
    resolve,
    strategy_name,
)
from activedac.dialogue import NO_ACT
from activedac.errors import UserError
from activedac.models.fitting import Fit, fit
from activedac.models.labels import Labels
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings

_CHOOSING_ARM, _CHOOSING_ROWS, _SHARING = 1, 2, 4  # Fitting has the other generators.


class Loop:
    """Proposes batches. All that it keeps between calls is a warm start, which may be lost.

    `model_settings` and `estimator` are as `fit` takes them. A history numbers the `dimensions`
    in this order. The default is one, with one act a row.
    """

    def __init__(
        self,
        pool: Pool,
        settings: LoopSettings,
        model_settings: ModelSettings | None = None,
        estimator: Any = None,
        dimensions: Sequence[PoolDimension] = (PoolDimension(),),
    ) -> None:
        self.pool, self.settings, self.dimensions = pool, settings, dimensions
        self._model_settings = replace(model_settings or ModelSettings(), sequence=False)
        self._estimator = estimator
        self._strategies = {strategy_name(spec): resolve(spec) for spec in settings.playable}
        check_scheme(settings.playable, [asked.dimension for asked in dimensions])
        self._replay = BanditReplay(list(self._strategies), settings.prior, settings.reward)
        self._skips = SkipModel(pool)
        everyone = np.ones(len(pool), dtype=bool)
        self._applies = np.array([everyone if d.applies is None else d.applies for d in dimensions])
        self._never_asked = np.flatnonzero(~self._applies.any(axis=0))
        self._warm_starts: list[dict[str, object]] = [{} for _ in dimensions]
        self._models: list[Fit] = []
        self._fitted_to: tuple[History, int, int] | None = None

    def models(self, history: History) -> list[Fit]:
        """Each dimension's model, fitted to every answer so far."""
        state = (history, len(history.answers), len(history.batches))
        if self._fitted_to != state:
            self._models = [self._fit(history, n) for n in range(len(self.dimensions))]
            self._fitted_to = state
        return self._models

    def restarted(self) -> Loop:
        """A loop like this one, with a warm start of its own."""
        return Loop(
            self.pool, self.settings, self._model_settings, self._estimator, self.dimensions
        )

    def propose(self, history: History, size: int | None = None) -> Batch | None:
        """The next batch, or None when the budget or the pool is spent. `history` is unchanged."""
        settings, asked = self.settings, history.asked_count
        offered = self._skips.without_likely_skips(history.without(self._never_asked))
        left = min(
            (settings.budget or len(self.pool)) - asked, len(self.pool) - offered.asked_count
        )
        if left <= 0:
            return None
        models = self.models(history)

        usual_size = (
            settings.seed_size - asked if asked < settings.seed_size else settings.batch_size
        )
        # Guesses can give a model from the start, and the strategy then chooses the seed too.
        needs_seed = asked < settings.seed_size and not all(
            model.ensemble and model.ensemble.can_doubt_guesses for model in models
        )
        count = min(size or usual_size, left)
        if needs_seed or not any(model.can_discriminate for model in models):
            return Batch(tuple(self._choose_rows(offered, SEED, count).tolist()), SEED)
        validates = settings.uses_bandit and settings.reward == VALIDATION_GAIN
        if validates and (missing := settings.validation_size - history.validation_count) > 0:
            rows = self._query(offered, 0, 0).sample(min(size or missing, left))
            return Batch(tuple(rows.tolist()), VALIDATION)
        score = self._validation_score(history) if validates else None
        name = self._choose_strategy(history, score)
        if self._strategies[name] is STRATEGIES["random"]:
            rows = STRATEGIES["random"](self._query(offered, 0, count))
        else:
            rows = self._choose_rows(offered, name, count)
        answers = zip(*(_answers(model, rows) for model in models), strict=True)
        return Batch(tuple(rows.tolist()), name, tuple(map("\t".join, answers)), score)

    def _fit(self, history: History, number: int) -> Fit:
        asked, answers = self.dimensions[number], history.of(number)
        labels = Labels(*answers.labelled(), list(answers.acts))
        return fit(
            self.pool,
            labels.split() if asked.dimension.several else labels,
            self._model_settings,
            self._seed(history),
            guesses=asked.guesses,
            applies=asked.applies,
            estimator=self._estimator,
            start=self._models[number] if self._models else None,
        )

    def _choose_rows(self, offered: History, name: str, count: int) -> np.ndarray:
        """Each dimension chooses an equal share. Those with few rows left go first."""
        chosen, rng = np.empty(0, dtype=np.intp), self._rng(offered, _SHARING)
        order = np.argsort(np.count_nonzero(self._applies & ~offered.is_asked, axis=1))
        for done, number in enumerate(order):
            free = offered.without(np.r_[np.flatnonzero(~self._applies[number]), chosen])
            share = int((count - len(chosen)) / (len(order) - done) + rng.random())
            if share := min(share, len(self.pool) - free.asked_count):
                query = self._query(free, number, share)
                has_model = name != SEED and query.model.can_discriminate
                seed_strategy = SEED_STRATEGIES[self.settings.seed_strategy]
                strategy = self._strategies[name] if has_model else seed_strategy
                chosen = np.r_[chosen, _checked(strategy(query), query, name)]
        # People should not meet one dimension's rows after another's.
        return chosen if len(order) == 1 else rng.permutation(chosen)

    def _query(self, history: History, number: int, size: int) -> Query:
        model, settings = self._models[number], self.settings
        return Query(
            size,
            model,
            history.of(number),
            self._rng(history, _CHOOSING_ROWS),
            self._warm_starts[number],
            self.pool.utterances,
            (settings.seed, settings.fold),
            [other for other in self._models if other is not model and other.can_discriminate],
        )

    def _choose_strategy(self, history: History, validation_score: float | None) -> str:
        names = list(self._strategies)
        if len(names) == 1:
            return names[0]
        rng = self._rng(history, _CHOOSING_ARM)
        if self.settings.uses_bandit:
            return names[self._replay.bandit(history, validation_score).choose(rng)]
        return names[rng.integers(len(names))]

    def _validation_score(self, history: History) -> float | None:
        right: list[bool] = []
        for number, model in enumerate(self.models(history)):
            rows, classes = history.of(number).labelled(validation=True)
            if model.can_discriminate:
                right += list(model.answers(rows) == np.take(history.of(number).acts, classes))
        return float(np.mean(right)) if right else None

    def _seed(self, history: History) -> list[int]:
        return [self.settings.seed, self.settings.fold, len(history.batches)]

    def _rng(self, history: History, purpose: int) -> np.random.Generator:
        return np.random.default_rng([*self._seed(history), purpose])


def _answers(model: Fit, rows: np.ndarray) -> Sequence[str]:
    return model.answers(rows).tolist() if model.can_discriminate else [NO_ACT] * len(rows)


def _checked(chosen: object, query: Query, name: str) -> np.ndarray:
    rows, is_asked = np.asarray(chosen), query.history.is_asked
    if not (
        rows.shape == (query.size,)
        and rows.dtype.kind in "iu"
        and 0 <= rows.min() <= rows.max() < len(is_asked)
        and len(np.unique(rows)) == query.size
        and not is_asked[rows].any()
    ):
        raise UserError(
            f"The strategy {name!r} must return {query.size} distinct rows of query.candidates."
        )
    return rows
