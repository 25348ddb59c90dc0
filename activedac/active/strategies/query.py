"""All that a strategy may know when it chooses a batch."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from activedac.active.dimensions import margins_in
from activedac.active.history import History
from activedac.active.strategies.shortlist import Measure, Shortlist, lowest
from activedac.dialogue import Utterances
from activedac.errors import UserError
from activedac.models.fitting import Fit
from activedac.models.learner import chunks


@dataclass
class Query:
    """What a strategy is given. It returns `size` distinct rows of `candidates`.

    A row is a position in the pool. A query holds the answers so far, and no other label.

    Parameters
    ----------
    size : int
        How many rows to return.
    model : Fit
        Fitted to the answers so far. ``model.acts`` names the columns of the scores, and
        ``model.counts`` gives each act's number of labels. `learner` is another name for it.
    history : History
        What was asked and answered. ``history.labelled()`` gives the rows and their classes.
    rng : numpy.random.Generator
        This round's generator. Use no other, or runs can't be repeated.
    warm_start : dict
        Lasts between rounds, but may be emptied at any time. Keep in it only what saves time.
    utterances : Utterances, optional
        The pool's texts, dialogues and speakers.
    run_seed : tuple of int
        A seed that is the same in every round, and for every setting that is compared on a fold.
    other_models : sequence of Fit
        Those of the scheme's other dimensions. Each dimension chooses its share of a batch.

    Examples
    --------
    A strategy that takes the shortest of the close calls:

    >>> def short_and_close(query):
    ...     close = query.close_calls(5 * query.size)
    ...     return close[query.lengths[close].argsort()[: query.size]]
    """

    size: int
    model: Fit
    history: History
    rng: np.random.Generator
    warm_start: dict[str, Any] = field(default_factory=dict)
    utterances: Utterances | None = None
    run_seed: tuple[int, ...] = (0,)
    other_models: Sequence[Fit] = ()

    @property
    def learner(self) -> Fit:
        """The model."""
        return self.model

    @property
    def features(self) -> sparse.csr_array:
        """The whole pool's feature matrix."""
        return self.model.pool.matrix

    @property
    def texts(self) -> np.ndarray:
        """The text of each row of the pool."""
        return self._given_utterances().text

    @property
    def dialogues(self) -> np.ndarray:
        """The name of the dialogue of each row of the pool."""
        return self._given_utterances().dialogue

    @property
    def lengths(self) -> np.ndarray:
        """The number of words in each row of the pool."""
        if "word counts" not in self.warm_start:
            self.warm_start["word counts"] = word_counts(self.texts)
        return self.warm_start["word counts"]

    @cached_property
    def candidates(self) -> np.ndarray:
        """The rows never asked."""
        return np.flatnonzero(~self.history.is_asked)

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Decision values, `rows` by acts."""
        return self.model.scores(rows)

    def probabilities(self, rows: np.ndarray) -> np.ndarray:
        """Probabilities, `rows` by acts. They are good for ranking, but not calibrated."""
        return self.model.to_probabilities(self.scores(rows))

    def sample(self, count: int) -> np.ndarray:
        """Up to `count` candidates, drawn uniformly."""
        is_asked = self.history.is_asked
        enough = min(count + self.history.asked_count, len(is_asked))
        drawn = self.rng.choice(len(is_asked), enough, replace=False)
        return drawn[~is_asked[drawn]][:count]

    def margins(self, rows: np.ndarray) -> np.ndarray:
        """How far each row is from another decision, such as the gap between its two best acts.

        A row's margins in other dimensions count half as much as its own.
        """
        own = self.model.choice.margins(self.scores(rows))
        return own + margins_in(self.other_models, rows) / 2 if self.other_models else own

    def close_calls(self, count: int) -> np.ndarray:
        """Up to `count` candidates with the smallest `margins`."""
        return self._lowest(self.margins, count, "close calls")

    def lowest(
        self, measure: Measure, count: int | None = None, *, shortlist: str | None = None
    ) -> np.ndarray:
        """The candidates for which `measure(scores)` is lowest, lowest first.

        Parameters
        ----------
        measure : callable
            Takes scores, rows by acts, and gives a number for each row. It is called on a few
            thousand rows at a time.
        count : int, optional
            How many rows to return. The default is `size`.
        shortlist : str, optional
            Without it, every candidate is scored. With a name, the best rows are remembered under
            it, and compete with one slice of the pool each round. On a large pool that is faster.
            Use a name for one measure only, which must mean the same in every round.

        Examples
        --------
        >>> def weakest_winner(query):
        ...     return query.lowest(lambda scores: scores.max(axis=1), shortlist="weakest")
        """
        count = self.size if count is None else count
        return self._lowest(lambda rows: measure(self.scores(rows)), count, shortlist)

    def _lowest(self, measure: Measure, count: int, shortlist: str | None) -> np.ndarray:
        def measure_rows(rows: np.ndarray) -> np.ndarray:
            parts = [np.ravel(measure(chunk)) for chunk in chunks(rows)]
            values = np.concatenate(parts)
            if len(values) != len(rows):
                raise UserError("The measure in query.lowest must give one number for each row.")
            return np.where(np.isnan(values), np.inf, values)

        if shortlist is None or not self.model.learner.is_warm:
            return lowest(self.candidates, measure_rows(self.candidates), count)
        kept = self.warm_start.setdefault(f"shortlist {shortlist}", Shortlist())
        labels = max(len(self.model.labels), 1)
        return kept.best(self.history.is_asked, labels, self.size, count, measure_rows)

    def _given_utterances(self) -> Utterances:
        if self.utterances is None:
            raise UserError("This query has no texts. Give the pool's `utterances` to the Loop.")
        return self.utterances


Strategy = Callable[[Query], np.ndarray]


def word_counts(texts: Iterable[str]) -> np.ndarray:
    """The number of words in each text, split at white space."""
    return np.array([len(text.split()) for text in texts], dtype=np.intp)
