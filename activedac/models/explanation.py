"""Why a model chose an act: what each cue added to its lead over the runner-up."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from activedac.dialogue import Utterances
from activedac.features.embedding import Embedding
from activedac.features.transformer import DialogueFeatures
from activedac.guesses import Guesses
from activedac.models.choice import SeveralActs
from activedac.models.head import Head
from activedac.models.learner import Learner
from activedac.models.model import Model
from activedac.models.row_cues import INTERCEPT, Phrases, RowCues
from activedac.scheme import NONE, split_acts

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
        The acts with the best and the second-best score. Where several acts are allowed, one of
        the two is "none".
    lead : float
        The difference between their scores. That of "none" is the other act's threshold.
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


def explain(
    model: Model,
    head: Head,
    utterances: Utterances,
    rows: Any = None,
    guesses: Sequence[Guesses] = (),
) -> list[list[Explanation]]:
    """For each of `rows` (default: all), an explanation of each act that a head gives it.

    There is none where the dimension doesn't apply. The other utterances are context.
    """
    rows = np.arange(len(utterances)) if rows is None else np.arange(len(utterances))[rows]
    found = dict(_explanations(model, head, utterances, rows, guesses))
    return [found.get(row, []) for row in rows.tolist()]


def reasons(
    model: Model,
    head: Head,
    utterances: Utterances,
    guesses: Sequence[Guesses] = (),
    count: int = 3,
) -> np.ndarray:
    """`because` for every utterance, without holding all their contributions at once."""
    lines = np.full(len(utterances), "", dtype=object)
    for row, found in _explanations(model, head, utterances, np.arange(len(utterances)), guesses):
        named = (f"{one.act}: {one.because(count)}" for one in found)
        lines[row] = " | ".join(named) if head.dimension.several else found[0].because(count)
    return lines


def strongest_cues(
    model: Model, head: Head, utterances: Utterances, count: int = 5
) -> dict[Any, list[str]]:
    """For each act that is predicted without guesses, the cues that added most in a sample.

    A cue counts only as far as it is commoner in that act than in the others.
    """
    answers = model.predict(utterances)[model.heads.index(head)][0]
    shuffled = pd.Series(answers).sample(frac=1, random_state=0)
    acts = shuffled.map(split_acts).explode() if head.dimension.several else shuffled
    rows = acts.groupby(acts.to_numpy()).head(_ROWS_AN_ACT).index.to_numpy()
    totals: dict[Any, Counter] = defaultdict(Counter)
    uses: dict[Any, Counter] = defaultdict(Counter)
    for _, found in _explanations(model, head, utterances, rows, ()):
        for explanation in found:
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
    return _largest_first(amounts)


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
    cues = next(Phrases(features).of(nearby, np.array([row - start])))
    scores = learner.scores(np.array([row]))[0]
    return _lead(cues, learner.weights, learner.acts, scores, {})


def _explanations(
    model: Model, head: Head, utterances: Utterances, rows: np.ndarray, guesses: Sequence[Guesses]
) -> Iterator[tuple[int, list[Explanation]]]:
    phrases, wanted = Phrases(model.features), np.zeros(len(utterances), dtype=bool)
    wanted[rows] = True
    for chunk, piece, places, given in model.in_chunks(utterances, guesses):
        if not (kept := wanted[chunk]).any():
            continue
        chunk, places, given = chunk[kept], places[kept], model.with_own_guesses(piece, given)
        scored = model.score(piece, places, given)[model.heads.index(head)]
        added, covered = head.guessed(places, given)
        for place, cues in enumerate(phrases.of(piece, places)):
            if scored.applies[place]:
                sources = zip(head.sources, added[:, place], strict=True)
                extra = {f"the guess of {name!r}": part for name, part in sources if part.any()}
                weights = head.guided.weights if head.guided and covered[place] else head.weights
                yield int(chunk[place]), _of_row(head, cues, weights, scored.scores[place], extra)


def _of_row(
    head: Head, cues: RowCues, weights: np.ndarray, scores: np.ndarray, extra: dict[str, np.ndarray]
) -> list[Explanation]:
    """`extra` is what anything but the `weights` added to the scores."""
    acts = head.acts.tolist()
    if not isinstance(head.choice, SeveralActs):
        return [_lead(cues, weights, acts, scores, extra, bool(head.second_stage))]
    thresholds, found = head.choice.thresholds, []
    given, leads = np.flatnonzero(head.choice.decide(scores[None])), scores - thresholds
    # With no act, what is explained is why the closest one was not given.
    for act, sign in [(act, 1) for act in given] or [(leads.argmax(), -1)]:
        totals = cues.totals(sign * weights[cues.columns, act])
        totals[INTERCEPT] -= sign * float(thresholds[act])
        totals |= {name: sign * float(part[act]) for name, part in extra.items()}
        winner, rival = (acts[act], NONE)[::sign]
        found.append(Explanation(winner, rival, sign * float(leads[act]), _largest_first(totals)))
    return found


def _lead(
    cues: RowCues,
    weights: np.ndarray,
    acts: Sequence[Any],
    scores: np.ndarray,
    extra: dict[str, np.ndarray],
    has_second_stage: bool = False,
) -> Explanation:
    """Split the best act's lead over the runner-up."""
    best, second = np.argsort(-scores, kind="stable")[:2].tolist()
    totals = cues.totals(weights[cues.columns, best] - weights[cues.columns, second])
    totals |= {name: float(part[best] - part[second]) for name, part in extra.items()}
    lead = float(scores[best] - scores[second])
    if has_second_stage:
        totals[SECOND_STAGE] = lead - sum(totals.values())
    return Explanation(acts[best], acts[second], lead, _largest_first(totals))


def _largest_first(totals: dict[str, float]) -> dict[str, float]:
    return {cue: totals[cue] for cue in sorted(totals, key=totals.__getitem__, reverse=True)}
