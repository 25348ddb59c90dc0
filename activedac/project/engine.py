"""The active learning loop, run over a project."""

import json
from dataclasses import asdict, astuple, replace

import numpy as np

from activedac.active.history import VALIDATION, Batch, History
from activedac.active.loop import Loop
from activedac.active.stopping import Monitor, Reading, stopping_points
from activedac.features.transformer import DialogueFeatures
from activedac.models.learner import Learner
from activedac.project import queue
from activedac.project.answers import PENDING
from activedac.project.corpus import stored_utterances
from activedac.project.estimate import estimate
from activedac.project.store import Store

_RANKED_ACTS = 10
_RANKED_ITEMS = 300


class Replay:
    """A project's two logs as a `History`, brought up to date on request."""

    def __init__(self, store: Store, hold_out_audit: bool = False) -> None:
        self._store, self._hold_out_audit = store, hold_out_audit
        self.history = History(store.note("size"))
        self._batch = self._answer = 0

    def catch_up(self) -> History:
        store = self._store
        with store.transaction(write=False):
            batches = store.run("SELECT * FROM batches WHERE id > ? ORDER BY id DESC", self._batch)
            answers = store.run(
                "SELECT id, row, act, after_batch FROM answers WHERE id > ? ORDER BY id",
                self._answer,
            )
        try:
            for self._answer, row, act, after_batch in answers:
                while batches and batches[-1]["id"] <= after_batch:
                    self._ask(*batches.pop())
                self.history.answer(row, act)
            while batches:
                self._ask(*batches.pop())
        except (ValueError, IndexError, TypeError) as error:
            raise store.damaged("its batches are inconsistent") from error
        return self.history

    def _ask(self, id_: int, rows: str, strategy: str, guesses: str, score: float | None) -> None:
        self._batch = id_
        if self._hold_out_audit and strategy == queue.AUDIT:
            strategy = VALIDATION
        self.history.ask(
            Batch(tuple(json.loads(rows)), strategy, tuple(json.loads(guesses)), score)
        )


class Engine:
    """Chooses batches, ranks acts and assesses the model. All that it finds goes to the store."""

    def __init__(self, store: Store) -> None:
        self._store, settings = store, store.settings()
        features = DialogueFeatures.from_settings(settings)
        matrix = features.fit_transform(stored_utterances(store))
        learner = Learner(matrix, settings, features.block_columns)
        # Audit answers that steered the choice of items would leak into the estimate through them.
        self._chooser = Loop(learner, settings.for_loop())
        self._without_audit = Replay(store, hold_out_audit=True)
        self._judged = Learner(matrix, replace(settings, solver="warm"), features.block_columns)
        # What people see, the order of acts and the advice, comes from every answer.
        self._loop, self._replay = (
            Loop(self._judged.untrained(), settings.for_loop()),
            Replay(store),
        )
        self._monitor: Monitor | None = None

    def propose(self, size: int | None = None) -> bool:
        """Queue the next batch. False when every row has been asked."""
        batch = self._chooser.propose(self._without_audit.catch_up(), size)
        if batch is None:
            return False
        self._loop.model(self._replay.catch_up())  # fitted here, so that no answer waits for it
        with self._store.transaction():
            queue.add_batch(self._store, *astuple(batch))
            self._store_rankings()
        return True

    def rerank(self) -> None:
        """Learn from the latest answers, and reorder the acts of the items that come next."""
        self._loop.model(self._replay.catch_up())
        self._store_rankings()

    def _store_rankings(self) -> None:
        learner = self._loop.learner
        found = self._store.run(
            "SELECT row FROM items WHERE status = ? ORDER BY sheet IS NOT NULL, position LIMIT ?",
            *(PENDING, _RANKED_ITEMS),
        )
        rows = [row for (row,) in found]
        if rows and learner.can_discriminate:
            order = np.argsort(-learner.scores(np.array(rows, dtype=np.intp)), kind="stable")
            best = order[:, : min(_RANKED_ACTS, np.count_nonzero(learner.counts))]
            ranked = ([learner.acts[k] for k in acts] for acts in best)
            queue.set_rankings(self._store, dict(zip(rows, ranked, strict=True)))

    def assess(self) -> None:
        """Store the accuracy estimate and the stopping advice."""
        history = self._replay.catch_up()
        readings = [Reading(*values) for values in self._store.note("readings", [])]
        self._monitor = self._monitor or self._resumed_monitor(readings)
        reading = self._monitor.read(self._loop.model(history))
        if reading and (not readings or reading.labels > readings[-1].labels):
            readings.append(reading)
        found = estimate(self._store, history, self._judged)
        with self._store.transaction():
            self._store.set_note("readings", [list(astuple(reading)) for reading in readings])
            self._store.set_note("stopping", stopping_points(readings))
            self._store.set_note("estimate", found and asdict(found))

    def _resumed_monitor(self, readings: list[Reading]) -> Monitor:
        """Show it the model of the last reading again, so that short sittings add up."""
        history = self._replay.history
        monitor = Monitor(len(history.is_asked), self._loop.settings.seed)
        if readings:
            rows, classes = (part[: readings[-1].labels] for part in history.labelled())
            earlier = self._judged.untrained()
            monitor.read(earlier.fit(rows, classes, history.acts, np.random.default_rng(0)))
        return monitor
