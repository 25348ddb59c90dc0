"""The one step of active learning, shared by simulations and by people who label."""

from functools import partial
from typing import Any

import numpy as np

from activedac.active.history import SEED, VALIDATION, Batch, History
from activedac.active.rewards import BanditReplay
from activedac.active.settings import VALIDATION_GAIN, LoopSettings
from activedac.active.skips import SkipModel
from activedac.active.strategies import SEED_STRATEGIES, Query, resolve, strategy_name
from activedac.errors import UserError
from activedac.models.fitting import Fit, fit
from activedac.models.labels import Labels
from activedac.models.learner import Learner
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings

_CHOOSING_ARM, _CHOOSING_ROWS = 1, 2  # Fitting has the generator 0.


class Loop:
    """Proposes batches. All that it keeps between calls is a warm start, which may be lost.

    `model_settings` and `estimator` are as `fit` takes them.
    """

    def __init__(
        self,
        pool: Pool,
        settings: LoopSettings,
        model_settings: ModelSettings | None = None,
        estimator: Any = None,
    ) -> None:
        self.pool, self.settings = pool, settings
        self._fit = partial(fit, settings=model_settings or ModelSettings(), estimator=estimator)
        self._fitted: Fit | None = None
        self._strategies = {strategy_name(spec): resolve(spec) for spec in settings.playable}
        self._replay = BanditReplay(list(self._strategies), settings.prior, settings.reward)
        self._skips = SkipModel(pool)
        self._warm_start: dict[str, object] = {}
        self._fitted_to: tuple[History, int, int] | None = None

    def model(self, history: History) -> Learner:
        """The learner, fitted to every answer so far."""
        state = (history, len(history.answers), len(history.batches))
        if self._fitted is None or self._fitted_to != state:
            labels = Labels(*history.labelled(), history.acts)
            self._fitted = self._fit(
                self.pool, labels, seed=self._seed(history), start=self._fitted
            )
            self._fitted_to = state
        return self._fitted.learner

    def restarted(self) -> Loop:
        """A loop like this one, with a warm start of its own."""
        given = self._fit.keywords
        return Loop(self.pool, self.settings, given["settings"], given["estimator"])

    def propose(self, history: History, size: int | None = None) -> Batch | None:
        """The next batch, or None when the budget or the pool is spent. `history` is unchanged."""
        settings, asked = self.settings, history.asked_count
        pool_size = len(history.is_asked)
        left = min(settings.budget or pool_size, pool_size) - asked
        if left <= 0:
            return None
        offered = self._skips.without_likely_skips(history)
        left = min(left, pool_size - offered.asked_count)
        learner = self.model(history)

        def query(usual_size: int) -> Query:
            rng = self._rng(history, _CHOOSING_ROWS)
            count = min(size or usual_size, left)
            lasting = self._warm_start, self.pool.utterances, (settings.seed, settings.fold)
            return Query(count, learner, offered, rng, *lasting)

        def without_model(usual_size: int, strategy: str, purpose: str) -> Batch:
            return Batch(tuple(SEED_STRATEGIES[strategy](query(usual_size)).tolist()), purpose)

        if asked < settings.seed_size:
            return without_model(settings.seed_size - asked, settings.seed_strategy, SEED)
        validates = settings.uses_bandit and settings.reward == VALIDATION_GAIN
        if validates and (missing := settings.validation_size - history.validation_count) > 0:
            return without_model(missing, "random", VALIDATION)
        if not learner.can_discriminate:
            return without_model(settings.batch_size, settings.seed_strategy, SEED)
        score = self._validation_score(history) if validates else None
        name = self._choose_strategy(history, score)
        asking = query(settings.batch_size)
        rows = _checked(self._strategies[name](asking), asking, name)
        guesses = tuple(learner.acts[guess] for guess in learner.predict(rows))
        return Batch(tuple(rows.tolist()), name, guesses, score)

    def _choose_strategy(self, history: History, validation_score: float | None) -> str:
        names = list(self._strategies)
        if len(names) == 1:
            return names[0]
        rng = self._rng(history, _CHOOSING_ARM)
        if self.settings.uses_bandit:
            return names[self._replay.bandit(history, validation_score).choose(rng)]
        return names[rng.integers(len(names))]

    def _validation_score(self, history: History) -> float | None:
        rows, classes = history.labelled(validation=True)
        return float(np.mean(self.model(history).predict(rows) == classes)) if len(rows) else None

    def _seed(self, history: History) -> list[int]:
        return [self.settings.seed, self.settings.fold, len(history.batches)]

    def _rng(self, history: History, purpose: int) -> np.random.Generator:
        return np.random.default_rng([*self._seed(history), purpose])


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
