"""Query by committee, with members that each learn from their own part of the labels."""

import numpy as np

from activedac.active.strategies.query import Query
from activedac.active.strategies.shortlist import lowest
from activedac.guesses import in_columns
from activedac.models.learner import ABSENT

MEMBERS = 4
_CANDIDATES_PER_ROW = 5


def committee(query: Query) -> np.ndarray:
    """Among the close calls, those on which the fewest members vote with the main model."""
    model, close = query.model, query.close_calls(_CANDIDATES_PER_ROW * query.size)
    guesses, agreement = model.answers(close), np.zeros(len(close))
    members = query.warm_start.setdefault("committee", {})
    for index in range(MEMBERS):
        if index not in members:
            members[index] = model.learner.untrained()
        # A row stays with the same members, so that their warm starts hold.
        own = (np.arange(len(model.labels)) + index) % MEMBERS < MEMBERS // 2
        member = members[index].fit(model.labels.take(own), query.rng)
        scores = in_columns(member.scores(close), member.acts, model.acts, ABSENT)
        agreement += model.choice.answers(model.choice.decide(scores), model.acts) == guesses
    return lowest(close, agreement, query.size)
