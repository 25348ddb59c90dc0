"""Each annotator's count, pace and agreement, and whether their answers look careless."""

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT
from activedac.project.quality.agreement import answer_pairs
from activedac.project.quality.predictions import Predictions

_BREAK_SECONDS = 300
# To be flagged, a person must fall this far short of the others, by this many standard errors.
_LEAST_SHORTFALL = 0.25
_LEAST_ERRORS = 3.0
_FEWEST_ROWS = 15


def annotator_table(answers: pd.DataFrame, predictions: Predictions | None) -> pd.DataFrame:
    """A line for each person, the busiest first. See `Status.annotators` for the columns."""
    skipped = answers["act"] == NO_ACT
    votes = answers[~skipped]
    pairs = answer_pairs(votes)
    with_people = _agreement_with_people(pairs, votes["act"].value_counts(normalize=True))
    table = pd.DataFrame(index=pd.Index(answers["annotator"].unique(), name="annotator"))
    table["answers"] = (~skipped).groupby(answers["annotator"]).sum()
    table["skipped"] = skipped.groupby(answers["annotator"]).sum()
    table["seconds"] = _median_seconds(answers[answers["via"] == "page"])
    table["shared"] = pairs.groupby("annotator")["row"].nunique().reindex(table.index, fill_value=0)
    table["agreement"] = with_people.groupby("annotator")["agrees"].mean()
    table["model_agreement"] = np.nan
    evidence = [with_people]
    if predictions:
        evidence.append(with_model := _agreement_with_model(votes, predictions))
        table["model_agreement"] = with_model.groupby("annotator")["agrees"].mean()
    table["flagged"] = np.array([_is_careless(name, evidence) for name in table.index], dtype=bool)
    return table.sort_values("answers", ascending=False, kind="stable")


def _median_seconds(answers: pd.DataFrame) -> pd.Series:
    """Each person's median time from one answer to the next, breaks left out."""
    times = pd.to_datetime(answers["time"], format="ISO8601", utc=True)
    gaps = times.groupby(answers["annotator"]).diff().dt.total_seconds()
    return gaps[gaps.between(0, _BREAK_SECONDS)].groupby(answers["annotator"]).median()


def _agreement_with_people(pairs: pd.DataFrame, frequency: pd.Series) -> pd.DataFrame:
    """For each pair of answers, the agreement beyond chance: `observed`, and at most `possible`."""
    agrees, chance = pairs["act"] == pairs["other_act"], (frequency**2).sum()
    return pairs.assign(agrees=agrees, observed=agrees - chance, possible=1 - chance)


def _agreement_with_model(votes: pd.DataFrame, predictions: Predictions) -> pd.DataFrame:
    """The same for each answer and the held-out probabilities. `possible` is low on hard rows."""
    places = pd.Index(predictions.held_out_rows).get_indexer(votes["row"])
    votes, probabilities = votes[places >= 0], predictions.held_out[places[places >= 0]]
    answers = votes["act"].to_numpy(object)
    # Several acts share one answer's credit.
    given, probabilities = (
        table / table.sum(axis=1, keepdims=True).clip(min=1)
        for table in (predictions.marks(answers), probabilities)
    )
    # The root lets a plausible second choice count for much more than an absurd one.
    credit = np.sqrt(probabilities)
    chance = credit @ given.sum(axis=0) / max(len(votes), 1)
    return votes.assign(
        other=None,
        agrees=answers == predictions.held_out_answers[places[places >= 0]],
        observed=(credit * given).sum(axis=1) - chance,
        possible=(credit * probabilities).sum(axis=1) - chance,
    )


def _is_careless(name: str, evidence: list[pd.DataFrame]) -> bool:
    """Whether this person's agreement, with people and the model, is far below everyone else's.

    Answering a share of the rows at random loses about that share of the agreement beyond chance.
    Each kind of evidence estimates that shortfall, and is weighted by its precision.
    """
    weighted = precision = 0.0
    for table in evidence:
        own = table[table["annotator"] == name]
        others = table[(table["annotator"] != name) & (table["other"] != name)]
        if min(own["row"].nunique(), others["row"].nunique()) < _FEWEST_ROWS:
            continue
        (own_level, own_variance), (level, variance) = _level(own), _level(others)
        if level > 0:
            weight = level**2 / (own_variance + variance)
            weighted += weight * (1 - own_level / level)
            precision += weight
    return weighted > max(_LEAST_SHORTFALL * precision, _LEAST_ERRORS * np.sqrt(precision))


def _level(table: pd.DataFrame) -> tuple[float, float]:
    """Observed over possible agreement, and that ratio's variance with rows as the sample."""
    rows = table.groupby("row")[["observed", "possible"]].sum()
    observed, possible = rows.sum()
    if possible <= 0:
        return 0.0, np.inf
    level = observed / possible
    residuals = rows["observed"] - level * rows["possible"]
    # A short run of perfect agreement does not show that the variance is zero.
    return level, (residuals**2).sum() / possible**2 + 1 / len(rows) ** 2
