"""The active learning loop, run over a project."""

from dataclasses import asdict, astuple, replace
from functools import cached_property
from itertools import starmap

import numpy as np

from activedac.active.loop import Loop
from activedac.active.stopping import Monitor, Reading
from activedac.models.labels import Labels
from activedac.models.learner import Learner, chunks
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

    It knows the utterances as they were when it was made, and builds features on first use.
    """

    def __init__(self, db: Database) -> None:
        self._db, self.settings, self.pool = db, db.settings(), read_pool(db)
        self._identity = db.get("identity")
        # Audit answers that steered the choice of items would leak into the estimate through them.
        self._without_audit = Replay(db, self.pool, hold_out_audit=True)
        self._replay = Replay(db, self.pool)
        self._loops: dict[str, Loop] = {}
        self._monitor: Monitor | None = None
        self._readings: list[Reading] = []
        self._acts_version = db.last_id("act_changes")

    @property
    def is_stale(self) -> bool:
        """Whether the project's utterances or settings have changed since."""
        db = self._db
        return (db.get("data_version", 0), db.settings()) != (self.pool.version, self.settings)

    @cached_property
    def features(self) -> PoolFeatures:
        return pool_features(self._identity, self.pool.utterances, self.settings)

    def _loop(self, purpose: str) -> Loop:
        """Each purpose keeps its own warm start. Only choosing uses the project's solver."""
        if (version := self._db.last_id("act_changes")) != self._acts_version:
            self._loops, self._monitor, self._acts_version = {}, None, version
        if purpose not in self._loops:
            solver = self.settings.solver if purpose == "choosing" else "warm"
            model = replace(self.settings, solver=solver)
            self._loops[purpose] = Loop(self.features.pool, self.settings.for_loop(), model)
        return self._loops[purpose]

    def _model(self) -> Learner:
        """What people see, the order of acts and the advice, comes from every answer."""
        history = self._replay.catch_up()
        return self._loop("showing").model(history)

    def propose(self, size: int | None = None) -> bool:
        """Queue the next batch. False when every row has been asked."""
        history = self._without_audit.catch_up()
        if (batch := self._loop("choosing").propose(history, size)) is None:
            return False
        rows = self.pool.rows[list(batch.rows)].tolist()
        ids = acts.ids_by_name(self._db)
        guesses = [ids.get(guess, 0) for guess in batch.guesses]
        # Ranked first, so that no item is shown without suggestions and no answer waits for them.
        rankings = self._rankings([*rows, *audit.next_rows(self._db, len(rows))][:_RANKED_ITEMS])
        with self._db.transaction():
            queue.add_batch(self._db, rows, batch.strategy, guesses, batch.validation_score)
            queue.set_rankings(self._db, rankings)
        return True

    def fill_queue(self, annotator: str, size: int) -> None:
        """Choose batches until `size` items are free for this person, or nothing is left."""
        while (missing := size - len(queue.free_rows(self._db, annotator, size))) > 0:
            if not self.propose(max(1, round(missing * (1 - self.settings.audit)))):
                break

    def rerank(self, rows: list[int] | None = None, explained: int = 0) -> None:
        """Learn from the latest answers, and reorder the acts of `rows`, or of the next items.

        Explanations take time, so only the first `explained` rows get one.
        """
        rows = queue.rows_to_rank(self._db, _RANKED_ITEMS) if rows is None else rows
        queue.set_rankings(self._db, self._rankings(rows, explained))

    def _rankings(self, rows: list[int], explained: int = 0) -> list[queue.Ranking]:
        pool, learner, tag_set = self.pool, self._model(), acts.tag_set(self._db)
        positions = pool.present(rows)
        ranked = rank_acts(learner, self.settings, pool.utterances, positions, tag_set)
        rankings: list[queue.Ranking] = []
        for position, ids in zip(positions.tolist(), ranked, strict=False):
            is_explained = len(rankings) < explained and ids[0] in tag_set
            cues = self._cues(learner, position, tag_set[ids[0]].name) if is_explained else []
            rankings.append((int(pool.rows[position]), ids, cues))
        return rankings

    def _cues(self, learner: Learner, position: int, act: str) -> list[str]:
        """What speaks for an act, if it is the learner's own guess."""

        found = explain_guess(learner, self.features.transformer(), self.pool.utterances, position)
        return found.cues() if found and found.act == act else []

    def most_like(self, act: str, count: int, among: np.ndarray) -> list[int]:
        """Those of the positions that score highest for an act, as rows, with no text twice."""
        learner = self._model()
        if not learner.can_discriminate or act not in learner.acts or not len(among):
            return []
        column = learner.acts.index(act)
        scores = np.concatenate(
            [learner.scores(chunk)[:, column].copy() for chunk in chunks(among)]
        )
        by_text: dict[str, int] = {}
        for position in among[np.argsort(-scores, kind="stable")]:
            by_text.setdefault(self.pool.utterances.text[position], int(self.pool.rows[position]))
            if len(by_text) >= count:
                break
        return list(by_text.values())

    def assess(self) -> None:
        """Store the accuracy estimate, and the readings that the stopping advice rests on."""
        db = self._db
        with db.transaction(write=False):
            version = db.last_id("act_changes")
            sample, reached = map(self.pool.present, audit.sample(db))
            history = self._replay.catch_up()
        readings = self._take_reading()
        found = estimate(history, self.features.pool, self.settings, sample, reached)
        with db.transaction():
            if not self.is_stale and version == db.last_id("act_changes"):
                listed = [list(astuple(reading)) for reading in readings]
                db.set(readings=listed, estimate=found and asdict(found))

    def _take_reading(self) -> list[Reading]:
        learner = self._model()
        labels, stored = learner.counts.sum(), self._db.get("readings", [])
        readings = [old for old in starmap(Reading, stored) if old.labels <= labels]
        if self._monitor is None or readings != self._readings:
            self._monitor = self._resumed_monitor(learner, readings)
        reading = self._monitor.read(learner)
        if reading and (not readings or reading.labels > readings[-1].labels):
            readings.append(reading)
        self._readings = readings
        return readings

    def _resumed_monitor(self, learner: Learner, readings: list[Reading]) -> Monitor:
        """Show it the model of the last reading again, so that short sittings add up."""
        history, monitor = self._replay.catch_up(), Monitor(len(self.pool), self.settings.seed)
        if readings:
            earlier = Labels(*history.labelled(), history.acts).take(slice(readings[-1].labels))
            monitor.read(learner.untrained().fit(earlier, np.random.default_rng(0)))
        return monitor
