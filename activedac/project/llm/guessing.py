"""Getting a language model's guesses for a project, and storing them as they come."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from itertools import islice

import numpy as np

from activedac.errors import UserError
from activedac.guesses import Guesses
from activedac.project.engine import Engine
from activedac.project.llm.endpoint import Endpoint, NoReply
from activedac.project.llm.outcome import GuessRun
from activedac.project.llm.prompt import Prompt, Request
from activedac.project.llm.reply import Reply, read_reply
from activedac.project.llm.settings import RequestSettings
from activedac.project.store import acts, audit, corpus, guesses, log
from activedac.project.store.database import Database, Entry
from activedac.scheme import Dimension
from activedac.wording import counted

_FAILURES_IN_A_ROW = 8


class Guesser:
    """One run over `n` rows or, by default, all that lack this model's guess.

    Nothing is sent before `ask`. `run` says what will be, and counts the replies.
    """

    def __init__(
        self,
        db: Database,
        using_engine: Callable[[], AbstractContextManager[Engine]],
        endpoint: Endpoint,
        settings: RequestSettings,
        n: int | None,
        author: str,
    ) -> None:
        self._db, self._using_engine, self._author = db, using_engine, author
        self._endpoint, self._settings = endpoint, settings
        self._entry: int | None = None
        self._failures = 0
        self._read_project()
        self._unsent = np.any(list(self._wanted.values()), axis=0)
        if n is None:
            self._first, self._later = np.flatnonzero(self._unsent), []
        else:
            self._first = self._choose(n)
            size, *self._later = settings.rounds(len(self._first)) or [0]
            self._first = self._first[:size]
        rows = len(self._first) + sum(self._later)
        tokens = sum(request.tokens for request in self._requests(self._first))
        tokens = round(tokens * rows // max(len(self._first), 1), -2)
        self.run = GuessRun(endpoint.url, endpoint.model, rows, tokens)

    def _read_project(self) -> None:
        db = self._db
        with db.transaction(write=False):
            self._pool = pool = corpus.read_pool(db)
            tag_sets = {one: list(acts.tag_set(db, one.id).values()) for one in pool.dimensions}
            answers, sample = corpus.standing_acts(db, pool), pool.present(audit.sample(db)[0])
        if not (codebook := {one: tag_set for one, tag_set in tag_sets.items() if tag_set}):
            raise UserError("The project has no acts yet. Add them with `activedac acts`.")
        self._wanted: dict[Dimension, np.ndarray] = {}
        for dimension in codebook:
            answers[dimension.name][sample] = ""
            known = guesses.guessed_rows(db, self._endpoint.model, dimension.name)
            self._wanted[dimension] = pool.applies[dimension.name] & ~np.isin(pool.rows, [*known])
        self._prompt = Prompt(pool.utterances, dict(codebook.items()), answers)

    def _choose(self, count: int) -> np.ndarray:
        """Positions that this run has not sent, those where a guess is worth most first."""
        with self._using_engine() as engine:
            rows = engine.worth_guessing(self._endpoint.model, len(self._pool))
        positions = self._pool.present(rows)
        return positions[self._unsent[positions]][:count]

    def _requests(self, positions: np.ndarray) -> Iterator[Request]:
        return self._prompt.requests(positions, self._wanted, self._settings.request_rows)

    def ask(self, progress: Callable[[int, int], object] | None = None) -> GuessRun:
        """Send the requests. Whatever stops the run, the guesses so far are stored."""
        run = self.run
        if not run.rows:
            return run
        with self._endpoint.connected():
            self._send(self._first, progress)
            for size in self._later:
                self._send(self._choose(size), progress)
        if run.failed and not (run.guessed or self._entry):
            raise self._no_use(run.failed)
        return run

    def _send(self, positions: np.ndarray, progress: Callable[[int, int], object] | None) -> None:
        self._unsent[positions] = False
        requests, run = self._requests(positions), self.run
        pending: dict[Future[str], Request] = {}
        stop: UserError | None = None
        while True:
            # After an error, the open requests are still awaited, since they will be paid for.
            for request in islice(requests, 0 if stop else self._settings.parallel - len(pending)):
                pending[self._endpoint.send(request.messages, request.schema)] = request
            if progress:
                progress(run.guessed + run.failed.total(), run.rows)
            if not pending:
                break
            for future in wait(pending, return_when=FIRST_COMPLETED).done:
                try:
                    self._receive(future, pending.pop(future))
                except UserError as error:
                    stop = stop or error
        if stop:
            raise stop

    def _receive(self, future: Future[str], request: Request) -> None:
        try:
            reply = read_reply(future.result(), request, self._prompt.codebook)
        except NoReply as error:
            reply = Reply(failed=Counter({str(error): len(request.asked)}))
        guessed = len(request.asked) - reply.failed.total()
        if reply.answers:
            self._store(reply, self.run.guessed + guessed)
        self.run.guessed += guessed
        self.run.failed += reply.failed
        self.run.invented_rows += reply.invented_rows
        self._failures = 0 if reply.answers else self._failures + 1
        if self._failures >= _FAILURES_IN_A_ROW:
            raise self._no_use(reply.failed)

    def _no_use(self, causes: Counter[str]) -> UserError:
        return UserError(
            f"{self.run.url} gives no usable reply: {causes.most_common(1)[0][0]}\n"
            "Check `llm` and `llm_model`, or try a lower `request_rows`."
        )

    def _store(self, reply: Reply, total: int) -> None:
        """All of a run's guesses belong to one entry of the log, so one undo takes them back."""
        db, source = self._db, self.run.source
        with db.transaction():
            if self._entry and not db.value(
                "SELECT is_undone FROM entries WHERE id = ?", self._entry
            ):
                writing = db.writing(Entry(self._entry))
            else:
                writing = log.change(db, log.GUESSES, self._author)
            with writing as entry:
                for dimension, answers in reply.answers.items():
                    given = Guesses.of(source, dimension, np.array([*answers.values()], object))
                    guesses.record(db, [given], self._pool.rows[[*answers]])
            summary = f"Stored the guesses of {source} for {counted(total, 'row')}."
            db.run("UPDATE entries SET summary = ? WHERE id = ?", summary, entry.id)
            # An entry that brought nothing new is dropped, and its id may go to another.
            self._entry = db.value("SELECT id FROM entries WHERE id = ?", entry.id)
