"""The active learning loop, run over a project."""

from dataclasses import asdict, astuple, replace
from functools import cached_property
from itertools import starmap
from typing import Any

import numpy as np
import pandas as pd

from activedac.active.loop import Loop
from activedac.active.stopping import SPACING, Monitor, Reading
from activedac.dialogue import NO_ACT
from activedac.models.fitting import Fit, fit
from activedac.models.labels import Labels
from activedac.models.learner import chunks
from activedac.models.settings import ModelSettings
from activedac.project.estimate import estimate
from activedac.project.feature_cache import PoolFeatures, pool_features
from activedac.project.ranking import rank_acts
from activedac.project.store import acts, audit, queue
from activedac.project.store.corpus import read_pool
from activedac.project.store.database import Database
from activedac.project.store.replay import Replay
lazy from activedac.models.explanation import explain_guess

_RANKED_ITEMS = 300


class Engine:
    """Chooses batches, ranks acts and assesses the model. All that it finds goes to the file.

    It knows the utterances as they were when it was made, and builds features on first use. One
    thread may `propose` while another does the rest.
    """

    def __init__(self, db: Database) -> None:
        self._db, self.settings, self.pool = db, db.settings(), read_pool(db)
        self._identity, self._model_settings = db.get("identity"), ModelSettings.of(self.settings)
        self.roles: dict[str, Any] | None = db.get("roles")
        # The strategy must not learn from the random sample, or it would choose rows that suit the
        # sample, and the accuracy estimate would be too high.
        self._without_audit = Replay(db, self.pool, hold_out_audit=True)
        self._replay = Replay(db, self.pool)
        self._model: Fit | None = None
        self._learned = np.empty(0, dtype=object)

    @property
    def is_stale(self) -> bool:
        """Whether the project's utterances or settings have changed since."""
        db = self._db
        return (db.get("data_version", 0), db.settings()) != (self.pool.version, self.settings)

    @cached_property
    def features(self) -> PoolFeatures:
        return pool_features(self._identity, self.pool.utterances, self.settings, self.roles)

    @cached_property
    def _loop(self) -> Loop:
        return Loop(self.features.pool, self.settings.for_loop(), self._model_settings)

    def model(self, standing: np.ndarray | None = None) -> Fit:
        """The model behind all that people see: the page's suggestions, exports and the status.

        It is fitted from the start, so the same labels always give the same acts. `standing` is
        each row's act, by default as it is now.
        """
        if standing is None:
            history, standing = self._replay.catch_up(), np.full(len(self.pool), NO_ACT, object)
            rows, classes = history.labelled()
            standing[rows] = np.array(history.acts, dtype=object)[classes]
        labels = Labels.of(standing, self.pool.present(audit.sample(self._db)[1]))
        if self._model is None or not np.array_equal(standing, self._learned):
            self._model = fit(self.features.pool, labels, self._model_settings)
            self._learned = standing
        elif not np.array_equal(labels.random_rows, self._model.labels.random_rows):
            self._model = replace(self._model, labels=labels)
        return self._model

    has_guesses = False

    def predictions(self, dimension: str, positions: np.ndarray) -> pd.DataFrame:
        """The model's `answer` and `confidence`, or "" and NaN while there is no model."""
        answer, confidence = (
            np.full(len(self.pool), NO_ACT, object),
            np.full(len(self.pool), np.nan),
        )
        if len(positions) and sum(act.count > 0 for act in acts.tag_set(self._db).values()) > 1:
            model = self.model()
            for rows in chunks(positions):
                probabilities = model.probabilities(rows)
                answer[rows] = np.array(model.labels.acts, object)[probabilities.argmax(axis=1)]
                confidence[rows] = probabilities.max(axis=1)
        return pd.DataFrame({"answer": answer[positions], "confidence": confidence[positions]})

    def propose(self, size: int | None = None) -> bool:
        """Queue the next batch. False when every row has been asked."""
        if (batch := self._loop.propose(self._without_audit.catch_up(), size)) is None:
            return False
        rows = self.pool.rows[list(batch.rows)].tolist()
        # The last model ranks them at once, so that no item is shown without suggestions.
        coming = [*rows, *audit.next_rows(self._db, len(rows))][:_RANKED_ITEMS]
        rankings = self._rankings(self._model or self.model(), coming)
        with self._db.transaction():
            queue.add_batch(self._db, rows, batch.strategy, batch.guesses, batch.validation_score)
            queue.set_rankings(self._db, rankings)
        return True

    def fill_queue(self, annotator: str, size: int) -> None:
        """Choose batches until `size` items are free for this person, or nothing is left."""
        while (missing := size - len(queue.free_rows(self._db, annotator, size))) > 0:
            larger_part = max(self.settings.audit, 1 - self.settings.audit)
            if not self.propose(max(1, round(missing * larger_part))):
                break

    def rerank(self, rows: list[int] | None = None, explained: int = 0) -> None:
        """Learn from the latest answers, and reorder the acts of `rows`, or of the next items.

        Explanations take time, so only the first `explained` rows get one.
        """
        model = self.model()
        rows = queue.rows_to_rank(self._db, _RANKED_ITEMS) if rows is None else rows
        queue.set_rankings(self._db, self._rankings(model, rows, explained))

    def _rankings(self, model: Fit, rows: list[int], explained: int = 0) -> list[queue.Ranking]:
        pool, tag_set = self.pool, acts.tag_set(self._db)
        positions = pool.present(rows)
        ranked = rank_acts(model, self.settings, pool.utterances, positions, tag_set)
        rankings: list[queue.Ranking] = []
        for position, ids in zip(positions.tolist(), ranked, strict=False):
            is_explained = len(rankings) < explained and ids[0] in tag_set
            cues = self._cues(model, position, tag_set[ids[0]].name) if is_explained else []
            rankings.append((int(pool.rows[position]), ids, cues))
        return rankings

    def _cues(self, model: Fit, position: int, act: str) -> list[str]:
        """What speaks for an act, if it is the linear model's own guess."""
        features = self.features.transformer()
        found = explain_guess(model.learner, features, self.pool.utterances, position)
        return found.cues() if found and found.act == act else []

    def most_like(self, act: str, count: int, among: np.ndarray) -> list[int]:
        """Those of the positions that score highest for an act, as rows, with no text twice."""
        model = self.model()
        if not model.learner.can_discriminate or act not in model.labels.acts or not len(among):
            return []
        column = model.labels.acts.index(act)
        scores = np.concatenate([model.scores(chunk)[:, column].copy() for chunk in chunks(among)])
        by_text: dict[str, int] = {}
        for position in among[np.argsort(-scores, kind="stable")]:
            by_text.setdefault(self.pool.utterances.text[position], int(self.pool.rows[position]))
            if len(by_text) >= count:
                break
        return list(by_text.values())

    def assess(self) -> None:
        """Store the accuracy estimate, and the readings that the stopping advice rests on."""
        db, version = self._db, acts.version(self._db)
        # The sample is read first, so that the model's labels include all of its answers.
        sample, reached = map(self.pool.present, audit.sample(db))
        model = self.model()
        readings, found = self._readings(model), estimate(model, sample, reached)
        with db.transaction():
            if not self.is_stale and version == acts.version(db):
                listed = [list(astuple(reading)) for reading in readings]
                db.set(readings=listed, estimate=found and asdict(found))

    def _readings(self, model: Fit) -> list[Reading]:
        """The stored readings, and a new one if enough labels have come since the last."""
        labels, stored = model.labels, starmap(Reading, self._db.get("readings", []))
        readings = [reading for reading in stored if reading.labels <= len(labels)]
        last = readings[-1].labels if readings else 0
        if len(labels) < last + SPACING:
            return readings
        monitor = Monitor(len(self.pool), self.settings.seed)
        if last:  # The earlier model is fitted again, so that none needs to be stored.
            earlier = labels.without(self._replay.catch_up().labelled()[0][last:])
            monitor.read(fit(model.pool, earlier, self._model_settings))
        reading = monitor.read(model)
        return [*readings, reading] if reading else readings
