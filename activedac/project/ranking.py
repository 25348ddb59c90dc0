"""What the model says about rows: the order of an item's acts, and an export's predictions."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from activedac.active.dimensions import PoolDimension
from activedac.dialogue import NO_ACT
from activedac.models.derived_guesses import DESCRIPTIONS, EXAMPLES
from activedac.models.fitting import Fit
from activedac.models.learner import chunks
from activedac.models.start_from import STARTING_MODEL
from activedac.project.records import BY_CHANCE
from activedac.project.store.corpus import Pool
from activedac.project.store.database import Database

MODEL = "model"
_RANKED_ACTS = 10
_DERIVED = (EXAMPLES, DESCRIPTIONS, STARTING_MODEL)


def shown_scores(model: Fit, positions: np.ndarray) -> np.ndarray:
    """The scores behind suggestions and predictions.

    They are a saved model's, which has no codebook, so that both name the same acts. Only where a
    guess was given is the row scored by models that never saw it, which doubts guesses better.
    """
    if not (sources := model.ensemble.guesses if model.ensemble else ()):
        return model.scores(positions)
    starting = [one for one in sources if one.source == STARTING_MODEL]
    scores = model.scores_elsewhere(model.pool.matrix, positions, starting)
    given = [one.covered[positions] for one in sources if one.source not in _DERIVED]
    if np.any(given):
        is_given = np.any(given, axis=0)
        scores[is_given] = model.scores(positions[is_given])
    return scores


def rank_acts(
    model: Fit, positions: np.ndarray, ids: Mapping[str, int]
) -> list[tuple[list[int], list[int] | None]]:
    """The ids of each row's likeliest acts and, with several acts, of those that it would get."""
    if not len(positions) or not model.can_discriminate:
        return [([], None)] * len(positions)
    scores, columns = shown_scores(model, positions), np.array([ids.get(a, 0) for a in model.acts])
    best = columns[np.argsort(-scores, kind="stable")[:, :_RANKED_ACTS]].tolist()
    if not model.choice.several:
        return [(ranked, None) for ranked in best]
    given = (columns[marks].tolist() for marks in model.choice.decide(scores))
    return list(zip(best, given, strict=True))


def unranked_rows(db: Database, pool: Pool) -> set[int]:
    """The rows that show no suggestion in a project with guesses.

    They are all that the random sample can ever reach. The strategy chooses some of them too, so
    a missing suggestion doesn't show that an item was drawn.
    """
    reach = max(db.settings().audit * db.last_id("audit_order"), db.get("sample_size", 0))
    turns = db.column("SELECT row FROM audit_order WHERE place <= ?", reach)
    turns += db.column("SELECT row FROM items WHERE asked_by = ?", BY_CHANCE)
    return set(pool.rows[np.isin(pool.turns, turns)].tolist())


def predict(
    model: Fit | None, asked: PoolDimension, positions: np.ndarray, applies: np.ndarray
) -> pd.DataFrame:
    """Each row's `answer`, its `confidence`, and the first `source` that guessed it, or `MODEL`.

    They are "" and NaN where the dimension doesn't apply, and while there is no model.
    """
    answer, source = np.full((2, len(positions)), NO_ACT, dtype=object)
    confidence = np.full(len(positions), np.nan)
    if model and model.can_discriminate and len(wanted := np.flatnonzero(applies[positions])):
        for places in chunks(wanted):
            decisions = model.choice.decide(scores := shown_scores(model, positions[places]))
            answer[places] = model.choice.answers(decisions, model.acts)
            probabilities = model.calibration.probabilities(scores)
            confidence[places] = model.choice.confidence(probabilities, decisions)
        source[wanted] = MODEL
        for guesses in reversed(asked.guesses):
            guessed = guesses.take(positions).answers(asked.dimension)
            source[(guessed == answer) & (answer != NO_ACT)] = guesses.source
    return pd.DataFrame({"answer": answer, "confidence": confidence, "source": source})
