"""An evaluation in sentences and tables, for the terminal and the report alike."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from activedac.features.analysis import sample_stretches
from activedac.models.description import describe_differences
from activedac.models.explanation import strongest_cues
from activedac.report.acts import per_act_table
from activedac.report.tables import percent
from activedac.studies.evaluation import FEWEST_DIALOGUES, Evaluation
from activedac.studies.metrics import per_class, reported
from activedac.wording import counted, listed

_MISTAKES_SHOWN = 20
_WEAK_ACTS_SHOWN = 5
_CONFUSIONS_SHOWN = _EXAMPLES_SHOWN = 3
_CONTEXT_ROWS = 2
_LONGEST_TEXT = 400
_ROWS_FOR_CUES = 30_000


def prefix(evaluation: Evaluation) -> str:
    """What starts a line or a title about this dimension, if the model has others."""
    return f"{evaluation.head.dimension.name}: " if evaluation.model.heads[1:] else ""


def summary(evaluation: Evaluation) -> list[str]:
    """The scores in a few sentences."""
    scores, lines = evaluation.scores, []
    if least := evaluation.min_confidence:
        lines.append(
            f"Scored on the {evaluation.kept:.1%} of rows with confidence {least:g} or more"
        )
    for name, title in reported(evaluation.head.dimension.several).items():
        ends = evaluation.intervals.get(name)
        interval = f" (95% interval {ends[0]:.1%} to {ends[1]:.1%})" if ends else ""
        lines.append(f"{title}: {scores[name]:.1%}{interval}")
    return [
        *lines,
        f"Calibration error: {scores['calibration_error']:.3f} "
        f"(mean confidence {evaluation.confidence.mean():.1%})",
    ]


def overlap_sentence(evaluation: Evaluation) -> str:
    """How much of the data the model was trained on, or "" if none."""
    seen = evaluation.overlap
    if seen is None or not seen.any():
        return ""
    sentence = (
        f"This data overlaps the training data. The model was trained on {seen.sum():,} of its "
        f"{len(seen):,} labelled utterances, so the scores are too high for new talk."
    )
    if not seen.all():
        sentence += f" Accuracy on the others is {evaluation.correct[~seen].mean():.1%}."
    return sentence


def warnings(evaluation: Evaluation) -> list[str]:
    """Whatever makes the scores mean less than they seem to."""
    model, lines = evaluation.model, []
    if evaluation.overlap is None:
        lines.append("This model's file can't tell whether it was trained on any of this data.")
    if overlap := overlap_sentence(evaluation):
        lines.append(f"Warning: {overlap}")
    if foreign := evaluation.acts[(known := len(evaluation.head.acts)) :]:
        rows = counted(int(per_class(evaluation.confusion)["support"][known:].sum()), "mistake")
        lines.append(f"The model has never seen {listed(foreign)}, which makes {rows}.")
    if evaluation.unscored:
        labels = counted(evaluation.unscored, "label")
        lines.append(f"Left out: {labels} of speakers whom the model doesn't code.")
    if not evaluation.intervals:
        needed = counted(FEWEST_DIALOGUES, f"labelled {evaluation.unit}")
        lines.append(f"There are no intervals, which need {needed}.")
    return lines + describe_differences(model, evaluation.utterances)


def acts_table(evaluation: Evaluation) -> pd.DataFrame:
    """The scores of each act that occurs or was predicted."""
    counts = evaluation.confusion
    table = per_act_table(counts, evaluation.acts)
    return table[~np.isnan(per_class(counts)["f1"][table.index])]


def main_table(evaluation: Evaluation) -> tuple[pd.DataFrame, str]:
    """For a paper: each act's scores, with a note that gives the overall ones."""
    rows, scores = (
        counted(len(evaluation.rows), "labelled row"),
        "; ".join(summary(evaluation)[:-1]),
    )
    note = f"Scores (%) on {rows} of {evaluation.name}, the weakest act first. {scores}."
    if evaluation.intervals:
        note += (
            f" Intervals are from resampling {counted(evaluation.dialogue_count, evaluation.unit)}."
        )
    return acts_table(evaluation), note


def weak_acts(evaluation: Evaluation, count: int) -> list[dict[str, Any]]:
    """The acts with mistakes, the weakest first, each with its confusions and examples."""
    found, mistakes, wrong = [], _distinct_mistakes(evaluation), ~evaluation.correct
    gold, predicted = (
        _marks(d[wrong], evaluation) for d in (evaluation.gold, evaluation.predicted)
    )
    missed, claimed = gold > predicted, predicted > gold
    counts = (missed.T.astype(int) @ claimed.astype(int)).toarray()
    places = pd.Index(evaluation.rows[wrong]).get_indexer(mistakes.index)

    def commonest(confused: np.ndarray) -> str:
        top = np.argsort(-confused, kind="stable")[:_CONFUSIONS_SHOWN]
        return ", ".join(f"{evaluation.acts[a]} ({confused[a]:,})" for a in top if confused[a])

    table = acts_table(evaluation)
    for act, row in table[(missed + claimed).sum(axis=0)[table.index] > 0][:count].iterrows():
        own = pd.concat(mistakes[marks[:, act].toarray()[places]] for marks in (missed, claimed))
        examples = _in_context(evaluation, own.head(_EXAMPLES_SHOWN))
        confusions = {"taken_for": commonest(counts[act]), "given_to": commonest(counts[:, act])}
        found.append({**row, **confusions, "examples": examples})
    return found


def _marks(decisions: np.ndarray, evaluation: Evaluation) -> sparse.csr_array:
    """Rows by acts, whether a row has one act or several."""
    if decisions.ndim == 2:
        return sparse.csr_array(decisions)
    return sparse.eye_array(len(evaluation.acts), dtype=bool, format="csr")[decisions]


def confusions_table(evaluation: Evaluation) -> pd.DataFrame:
    """The weakest few of `weak_acts`, for the terminal."""
    rows = [
        (
            act["Act"],
            act["F1"],
            act["taken_for"] or act["given_to"],
            _shortened(act["examples"][0]["text"], 60),
        )
        for act in weak_acts(evaluation, _WEAK_ACTS_SHOWN)
    ]
    return pd.DataFrame(rows, columns=["Act", "F1", "Confused with", "Example"])


def cues_table(evaluation: Evaluation) -> pd.DataFrame:
    """For each act that is predicted, the cues that favoured it most in this data."""
    sample = sample_stretches(np.arange(len(evaluation.utterances)), _ROWS_FOR_CUES)
    found = strongest_cues(evaluation.model, evaluation.head, evaluation.utterances.take(sample))
    cues = {act: "; ".join(phrases) for act, phrases in found.items()}
    rows = [(act, cues[act]) for act in evaluation.per_act["act"] if act in cues]
    return pd.DataFrame(rows, columns=["Act", "Strongest cues"])


def coverage_table(evaluation: Evaluation) -> pd.DataFrame:
    """What is gained by trusting only the surer predictions."""
    rows = [
        (f"{least:g} or more" if least else "any", percent(share), percent(accuracy))
        for least, share, accuracy in evaluation.coverage.to_numpy()
    ]
    return pd.DataFrame(rows, columns=["Confidence", "Share of rows", "Accuracy"])


def thresholds_table(evaluation: Evaluation) -> pd.DataFrame:
    """The threshold to use for each wanted accuracy that one reaches."""
    rows = [
        (percent(wanted, digits=0), f"{least:g}", percent(share), percent(accuracy))
        for wanted, least, share, accuracy in evaluation.thresholds.to_numpy()
    ]
    return pd.DataFrame(rows, columns=["Wanted", "--min-confidence", "Share of rows", "Accuracy"])


def surest_mistakes(evaluation: Evaluation) -> list[dict[str, Any]]:
    """The surest distinct mistakes, in their context."""
    return _in_context(evaluation, _distinct_mistakes(evaluation).head(_MISTAKES_SHOWN))


def _distinct_mistakes(evaluation: Evaluation) -> pd.DataFrame:
    return evaluation.mistakes_by_position.drop_duplicates(["text", "act", "predicted_act"])


def _in_context(evaluation: Evaluation, mistakes: pd.DataFrame) -> list[dict[str, Any]]:
    """Give each mistake its `talk`: (speaker, text, is the mistake) for the rows around it."""
    spoken, shown = evaluation.utterances, []
    for row, mistake in mistakes.iterrows():
        dialogue = np.flatnonzero(spoken.dialogue == mistake["dialogue"])
        place = dialogue.searchsorted(row)
        around = dialogue[max(place - _CONTEXT_ROWS, 0) : place + 2]
        talk = [(spoken.speaker[r], _shortened(spoken.text[r]), r == row) for r in around]
        shown.append({**mistake, "talk": talk})
    return shown


def _shortened(text: str, longest: int = _LONGEST_TEXT) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"
