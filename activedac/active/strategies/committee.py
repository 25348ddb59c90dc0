"""Query by committee, with members that each learn from their own part of the labels."""

import numpy as np

from activedac.active.strategies.query import Query
from activedac.active.strategies.shortlist import lowest
from activedac.models.labels import Labels

MEMBERS = 4
_CANDIDATES_PER_ROW = 5


def committee(query: Query) -> np.ndarray:
    """Among the close calls, those on which the fewest members vote with the main model."""
    labels = Labels(*query.history.labelled(), query.history.acts)
    close = query.close_calls(_CANDIDATES_PER_ROW * query.size)
    guesses = query.learner.predict(close)
    agreement = np.zeros(len(close))
    members = query.warm_start.setdefault("committee", {})
    for index in range(MEMBERS):
        if index not in members:
            members[index] = query.learner.untrained()
        # A row stays with the same members, so that their warm starts hold.
        own = (np.arange(len(labels)) + index) % MEMBERS < MEMBERS // 2
        member = members[index].fit(labels.take(own), query.rng)
        agreement += member.predict(close) == guesses
    return lowest(close, agreement, query.size)
