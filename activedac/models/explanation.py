"""Why a model chose an act: what each cue added to its lead over the runner-up."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from activedac.dialogue import Utterances
from activedac.features.analysis import analyse
from activedac.features.embedding import Embedding
from activedac.features.transformer import DialogueFeatures
from activedac.models.learner import Learner
from activedac.models.model import Model

INTERCEPT = "how common the acts are"
SECOND_STAGE = "the acts predicted around it"
# Every utterance has these, so they tell a reader little.
_GENERAL = (INTERCEPT, Embedding.description)
_QUOTATION = re.compile(r" '(.+?)'(?: |$)")
_CLAUSE_BREAK = re.compile(r" and (?=the |[a-z]+s )")
_ROWS_AN_ACT = 100


@dataclass(frozen=True)
class Explanation:
    """Why one utterance got its act.

    Attributes
    ----------
    act, runner_up
        The acts with the best and the second-best score.
    lead : float
        The difference between their scores.
    contributions : dict of str to float
        What each cue added to `lead`, largest first. They add up to it. A cue that favoured the
        runner-up is negative.
    """

    act: Any
    runner_up: Any
    lead: float
    contributions: dict[str, float]

    def cues(self, count: int = 3) -> list[str]:
        """Up to `count` cues that most favoured the act.

        General cues come only if there is no other, and none that repeats an earlier one.
        """
        favouring = [cue for cue, amount in self.contributions.items() if amount > 0]
        chosen: list[str] = []
        quoted: set[str] = set()
        said = set(_GENERAL)
        for cue in favouring:
            if len(chosen) == count:
                break
            words = set(re.findall(r"\w+", " ".join(_QUOTATION.findall(cue))))
            clauses = _CLAUSE_BREAK.split(cue)
            if said.isdisjoint(clauses) and not (words and words <= quoted):
                chosen.append(cue)
                quoted |= words
                said.update(clauses)
        return chosen or favouring[:count]

    def because(self, count: int = 3) -> str:
        """`cues` as one line."""
        return "; ".join(self.cues(count))


def explain(model: Model, utterances: Utterances, rows: Any = None) -> list[Explanation]:
    """An explanation for each of `rows` (default: all). The other utterances are context."""
    rows = np.arange(len(utterances)) if rows is None else np.arange(len(utterances))[rows]
    found = dict(_explanations(model, utterances, rows))
    return [found[row] for row in rows.tolist()]


def reasons(model: Model, utterances: Utterances, count: int = 3) -> np.ndarray:
    """`because` for every utterance, without holding all their contributions at once."""
    lines = np.full(len(utterances), "", dtype=object)
    for row, explanation in _explanations(model, utterances, np.arange(len(utterances))):
        lines[row] = explanation.because(count)
    return lines


def strongest_cues(model: Model, utterances: Utterances, count: int = 5) -> dict[Any, list[str]]:
    """For each act that is predicted, the cues that added most over a sample of its rows.

    A cue counts only as far as it is commoner in that act than in the others.
    """
    shuffled = pd.Series(model.predict(utterances)[0]).sample(frac=1, random_state=0)
    rows = shuffled.groupby(shuffled).head(_ROWS_AN_ACT).index.to_numpy()
    totals: dict[Any, Counter] = defaultdict(Counter)
    uses: dict[Any, Counter] = defaultdict(Counter)
    for _, explanation in _explanations(model, utterances, rows):
        totals[explanation.act].update(explanation.contributions)
        uses[explanation.act].update(explanation.contributions.keys())
    all_uses = Counter[str]()
    for own in uses.values():
        all_uses.update(own)
    return {
        act: Explanation(act, None, 0, _distinctive(total, uses[act], all_uses)).cues(count)
        for act, total in totals.items()
    }


def _distinctive(total: Counter, uses: Counter, all_uses: Counter) -> dict[str, float]:
    """One act's `total` for each cue, reduced as far as other acts use it too; largest first."""
    # Every row has the intercept, so its uses count the rows.
    rows, other_rows = uses[INTERCEPT], max(all_uses[INTERCEPT] - uses[INTERCEPT], 1)
    amounts = {}
    for cue, amount in total.items():
        share, share_elsewhere = uses[cue] / rows, (all_uses[cue] - uses[cue]) / other_rows
        amounts[cue] = amount * max(1 - share_elsewhere / share, 0)
    return dict(sorted(amounts.items(), key=lambda item: -item[1]))


def explain_guess(
    learner: Learner, features: DialogueFeatures, utterances: Utterances, row: int
) -> Explanation | None:
    """Explain a learner's best act for a row of its pool, or None while it knows too few acts.

    The learner's matrix is that of `features` for `utterances`, whose dialogues lie together.
    """
    if not learner.can_discriminate:
        return None
    start = max(row - features.history_needed, 0)
    nearby = utterances.take(slice(start, row + features.history_needed))
    explainer = _Explainer(features, learner.weights, learner.acts)
    return next(explainer.explain(nearby, np.array([row - start]), learner.scores(np.array([row]))))


def _explanations(
    model: Model, utterances: Utterances, rows: np.ndarray
) -> Iterator[tuple[int, Explanation]]:
    explainer = _Explainer(model.features, model.weights, model.acts.tolist())
    wanted = np.zeros(len(utterances), dtype=bool)
    wanted[rows] = True
    for chunk, with_context, places in model.in_chunks(utterances):
        if (kept := wanted[chunk]).any():
            scores = model.score(with_context, places[kept]).scores
            found = explainer.explain(with_context, places[kept], scores, bool(model.second_stage))
            yield from zip(chunk[kept].tolist(), found, strict=True)


class _Explainer:
    """Splits leads among cues. It remembers each column's phrase, which takes long to find."""

    def __init__(self, features: DialogueFeatures, weights: np.ndarray, acts: list[Any]) -> None:
        self._features, self._weights, self._acts = features, weights, acts
        self._blocks = list(features.blocks_.values())
        self._starts = np.cumsum([0, *(block.width for block in self._blocks)])
        self._phrases = np.empty(features.width, dtype=object)
        self._is_known = np.zeros(features.width, dtype=bool)

    def explain(
        self, utterances: Utterances, rows: np.ndarray, scores: np.ndarray, corrected: bool = False
    ) -> Iterator[Explanation]:
        """`scores` are those of `rows`; `corrected` says that a second stage has changed them."""
        analysis, weights = analyse(utterances), self._weights
        matrix = self._features.transform(utterances, rows, analysis)
        ranked = np.argsort(-scores, axis=1, kind="stable")[:, :2].tolist()
        for place, (row, (best, second)) in enumerate(zip(rows.tolist(), ranked, strict=True)):
            entries = slice(matrix.indptr[place], matrix.indptr[place + 1])
            columns = matrix.indices[entries]
            amounts = matrix.data[entries] * (weights[columns, best] - weights[columns, second])
            columns, amounts = columns[amounts != 0], amounts[amounts != 0]
            new = columns[~self._is_known[columns]]
            owners = np.searchsorted(self._starts, new, side="right") - 1
            for number in set(owners.tolist()):
                block, own = self._blocks[number], new[owners == number]
                within = own - self._starts[number]
                self._phrases[own] = block.describe(utterances, analysis, row, within)
                self._is_known[own] = block.has_fixed_phrases
            totals = {INTERCEPT: float(weights[-1, best] - weights[-1, second])}
            for phrase, amount in zip(self._phrases[columns], amounts.tolist(), strict=True):
                totals[phrase] = totals.get(phrase, 0) + amount
            lead = float(scores[place, best] - scores[place, second])
            if corrected:
                totals[SECOND_STAGE] = lead - sum(totals.values())
            order = sorted(totals, key=totals.__getitem__, reverse=True)
            contributions = {phrase: totals[phrase] for phrase in order}
            yield Explanation(self._acts[best], self._acts[second], lead, contributions)
