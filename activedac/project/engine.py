"""The active learning loop, run over a project."""

from dataclasses import asdict, astuple, replace
from functools import cached_property
from itertools import starmap
from typing import Any

import numpy as np
import pandas as pd

from activedac.active.dimensions import PoolDimension
from activedac.active.guess_value import worth_guessing
from activedac.active.loop import Loop
from activedac.active.stopping import Reading
from activedac.dialogue import NO_ACT
from activedac.models.fitting import Fit, fit
from activedac.models.labels import Labels
from activedac.models.learner import chunks
from activedac.models.settings import ModelSettings
from activedac.project import ranking
from activedac.project.feature_cache import PoolFeatures, pool_features
from activedac.project.guess_sources import GuessSources
from activedac.project.quality.estimate import estimate, updated_readings
from activedac.project.store import acts, audit, guesses, queue
from activedac.project.store.corpus import read_pool
from activedac.project.store.database import Database
from activedac.project.store.draws import read_sample
from activedac.project.store.replay import Replay
lazy from activedac.models.explanation import explain_guess

_RANKED_ITEMS = 300


class Engine:
    """Chooses batches, ranks acts and assesses the models. All that it finds goes to the file.

    It knows the utterances and dimensions as they were when it was made, and builds features on
    first use. One thread may `propose` while another does the rest.
    """

    def __init__(self, db: Database) -> None:
        self._db, self.settings, self.pool = db, db.settings(), read_pool(db)
        self._identity, self._model_settings = db.get("identity"), ModelSettings.of(self.settings)
        self.roles: dict[str, Any] | None = db.get("roles")
        self._sources = GuessSources(db, self.pool, self._model_settings)
        # The strategy must not learn from the random sample, or it would choose rows that suit the
        # sample, and the accuracy estimate would be too high.
        self._without_audit = Replay(db, self.pool, hold_out_audit=True)
        self._replay = Replay(db, self.pool)
        self._loop: Loop | None = None
        # By each dimension's number: its last model, and the labels and all else that it was given.
        self._models: dict[int, Fit] = {}
        self._learned: dict[int, tuple[np.ndarray, object]] = {}

    @property
    def is_stale(self) -> bool:
        """Whether the project's utterances, dimensions or settings have changed since."""
        db = self._db
        return (db.get("data_version", 0), db.settings()) != (self.pool.version, self.settings)

    @cached_property
    def features(self) -> PoolFeatures:
        return pool_features(self._identity, self.pool.utterances, self.settings, self.roles)

    @property
    def dimensions(self) -> list[PoolDimension]:
        """Each dimension, with the positions that it applies to and its guesses."""
        return self._sources.dimensions()

    @property
    def has_guesses(self) -> bool:
        return any(asked.guesses for asked in self.dimensions)

    @property
    def model_settings(self) -> ModelSettings:
        """The project's settings. The second stage serves neither guesses nor several acts."""
        is_plain = not self.has_guesses and not any(one.several for one in self.pool.dimensions)
        return self._model_settings if is_plain else replace(self._model_settings, sequence=False)

    def _number(self, dimension: str | None) -> int:
        return list(self.pool.applies).index(dimension) if dimension else 0

    def _standing(self, number: int) -> np.ndarray:
        history = self._replay.catch_up().of(number)
        standing, (rows, classes) = np.full(len(self.pool), NO_ACT, object), history.labelled()
        standing[rows] = np.array(history.acts, dtype=object)[classes]
        return np.where(self.pool.applies[self.pool.dimensions[number].name], standing, NO_ACT)

    def model(self, dimension: str | None = None, standing: np.ndarray | None = None) -> Fit:
        """The model behind all that people see: the page's suggestions, exports and the status.

        It is fitted from the start, so the same labels always give the same acts. `standing` is
        each row's answer, by default as it is now.
        """
        asked = self.dimensions[number := self._number(dimension)]
        standing = self._standing(number) if standing is None else standing
        drawn = self.pool.present(audit.sample(self._db)[1])
        labels = Labels.of(standing, drawn, asked.dimension.several)
        pool, settings = self.features.pool, self.model_settings
        answers, inputs = self._learned.get(number, (standing, None))
        if inputs != (asked.guesses, settings) or not np.array_equal(standing, answers):
            fitted = fit(pool, labels, settings, guesses=asked.guesses, applies=asked.applies)
            self._models[number] = fitted
            self._learned[number] = standing, (asked.guesses, settings)
        elif not np.array_equal(drawn, self._models[number].labels.random_rows):
            self._models[number] = replace(self._models[number], labels=labels)
        return self._models[number]

    def models(self) -> list[Fit]:
        """Each dimension's `model`."""
        return list(map(self.model, self.pool.applies))

    def predictions(self, dimension: str, positions: np.ndarray) -> pd.DataFrame:
        """The `answer`, `confidence` and `source` for each position; see `ranking.predict`."""
        asked = self.dimensions[number := self._number(dimension)]
        can_learn = asked.guesses or len(set(self._standing(number)) - {NO_ACT}) > 1
        model = self.model(dimension) if can_learn and len(positions) else None
        return ranking.predict(model, asked, positions, self.pool.applies[dimension])

    def propose(self, size: int | None = None) -> bool:
        """Queue the next batch. False when every row has been asked."""
        # Reading guesses and fitting take long, so the last ones serve. `rerank` renews them.
        is_ready = len(self._models) == len(self.pool.dimensions)
        models = [self._models[n] for n in sorted(self._models)] if is_ready else self.models()
        dimensions = self._sources.latest
        if self._loop is None or self._loop.dimensions is not dimensions:
            pool, settings = self.features.pool, self.settings.for_loop()
            self._loop = Loop(pool, settings, self._model_settings, dimensions=dimensions)
        if (batch := self._loop.propose(self._without_audit.catch_up(), size)) is None:
            return False
        rows = self.pool.rows[list(batch.rows)].tolist()
        # They are ranked at once, so that no item has to wait for its suggestions.
        coming = [*rows, *audit.next_rows(self._db, len(rows))][:_RANKED_ITEMS]
        rankings = self._rankings(models, coming)
        with self._db.transaction():
            queue.add_batch(self._db, rows, batch.strategy, batch.guesses, batch.validation_score)
            self._store(rankings)
        return True

    def fill_queue(self, annotator: str, size: int) -> None:
        """Choose batches until `size` items are free for this person, or nothing is left."""
        self._sources.dimensions()
        while (missing := size - len(queue.free_rows(self._db, annotator, size))) > 0:
            larger_part = max(self.settings.audit, 1 - self.settings.audit)
            if not self.propose(max(1, round(missing * larger_part))):
                break

    def rerank(self, rows: list[int] | None = None, explained: int = 0) -> None:
        """Learn from the latest answers, and reorder the acts of `rows`, or of the next items.

        Explanations take time, so only the first `explained` rows get one.
        """
        models = self.models()
        rows = queue.rows_to_rank(self._db, _RANKED_ITEMS) if rows is None else rows
        self._store(self._rankings(models, rows, explained))

    def _rankings(
        self, models: list[Fit], rows: list[int], explained: int = 0
    ) -> list[queue.Ranking]:
        pool, rankings = self.pool, []
        for dimension, model in zip(pool.dimensions, models, strict=True):
            positions, ids = pool.present(rows), acts.ids_by_name(self._db, dimension.id)
            positions = positions[pool.applies[dimension.name][positions]]
            found = zip(positions.tolist(), ranking.rank_acts(model, positions, ids), strict=True)
            for position, (best, given) in found:
                row = int(pool.rows[position])
                cues = self._cues(model, position, ids, best) if row in rows[:explained] else []
                rankings.append(queue.Ranking(row, best, cues, dimension.id, given))
        return rankings

    def _cues(self, model: Fit, position: int, ids: dict[str, int], best: list[int]) -> list[str]:
        """What speaks for the best act, if it is also the best by people's labels alone."""
        if not best or model.labels.several:
            return []
        features = self.features.transformer()
        found = explain_guess(model.learner, features, self.pool.utterances, position)
        return found.cues() if found and ids.get(found.act) == best[0] else []

    def _store(self, rankings: list[queue.Ranking]) -> None:
        """People who see a guess tend to accept it, so the random sample must show none."""
        has_guesses = any(asked.guesses for asked in self._sources.latest)
        hidden = ranking.unranked_rows(self._db, self.pool) if has_guesses else ()
        shown = (
            one._replace(acts=[], because=[], suggested=None) if one.row in hidden else one
            for one in rankings
        )
        queue.set_rankings(self._db, shown)

    def most_like(self, dimension: str, act: str, count: int, among: np.ndarray) -> list[int]:
        """Those of the positions that score highest for an act, as rows, with no text twice."""
        model, among = self.model(dimension), among[self.pool.applies[dimension][among]]
        if not model.can_discriminate or act not in model.acts or not len(among):
            return []
        column = model.acts.index(act)
        scores = np.concatenate([model.scores(chunk)[:, column].copy() for chunk in chunks(among)])
        by_text: dict[str, int] = {}
        for position in among[np.argsort(-scores, kind="stable")]:
            by_text.setdefault(self.pool.utterances.text[position], int(self.pool.rows[position]))
            if len(by_text) >= count:
                break
        return list(by_text.values())

    def worth_guessing(self, source: str, count: int) -> list[int]:
        """Unlabelled rows that lack a source's guess, those where one is worth most first."""
        is_open = np.zeros(len(self.pool), dtype=bool)
        for number, (name, applies) in enumerate(self.pool.applies.items()):
            is_guessed = np.isin(self.pool.rows, [*guesses.guessed_rows(self._db, source, name)])
            is_open |= applies & ~is_guessed & (self._standing(number) == NO_ACT)
        rng = np.random.default_rng(self.settings.seed)
        best = worth_guessing(self.models(), np.flatnonzero(is_open), count, rng)
        return self.pool.rows[best].tolist()

    def assess(self) -> None:
        """Store each dimension's accuracy estimate, and the readings that the advice rests on."""
        db, version, found = self._db, acts.version(self._db), {}
        # The sample is read first, so that the models' labels include all of its answers.
        sample, reached = map(self.pool.present, audit.sample(db))
        models, history = self.models(), self._replay.catch_up()
        # Only a sample that is even across groups gives rows unequal chances.
        chance = (
            read_sample(db, self.pool).chance if self.settings.audit_by else np.ones(len(self.pool))
        )
        for number, (one, model) in enumerate(zip(self.pool.dimensions, models, strict=True)):
            stored = db.get("assessments", {}).get(str(one.id), {}).get("readings", [])
            in_order = history.of(number).labelled()[0]
            stored = list(starmap(Reading, stored))
            readings = updated_readings(stored, model, in_order, self.settings.seed)
            rows = reached[(self.pool.applies[one.name] & (chance > 0))[reached]]
            accuracy = estimate(model, sample, rows, 1 / chance[rows])
            found[str(one.id)] = {
                "labels": len(model.labels),
                "readings": [list(astuple(reading)) for reading in readings],
                "estimate": accuracy and asdict(accuracy),
            }
        with db.transaction():
            if not self.is_stale and version == acts.version(db):
                db.set(assessments=found)
