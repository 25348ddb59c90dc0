"""An evaluation in sentences and tables, for the terminal and the report alike."""

from typing import Any

import numpy as np
import pandas as pd

from activedac.features.analysis import sample_stretches
from activedac.models.description import describe_differences
from activedac.models.explanation import strongest_cues
from activedac.report.acts import per_act_table
from activedac.report.tables import percent
from activedac.studies.evaluation import FEWEST_DIALOGUES, Evaluation
from activedac.wording import counted, listed

_SCORE_NAMES = {"accuracy": "Accuracy", "macro_f1": "Macro-F1", "uar": "UAR"}
_MISTAKES_SHOWN = 20
_CONFUSIONS_SHOWN = 5
_CONTEXT_ROWS = 2
_LONGEST_TEXT = 400
_ROWS_FOR_CUES = 30_000


def summary(evaluation: Evaluation) -> list[str]:
    """The scores in a few sentences."""
    scores, lines = evaluation.scores, []
    for name, title in _SCORE_NAMES.items():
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
    if foreign := evaluation.acts[len(model.acts) :]:
        rows = counted(int(np.sum(evaluation.gold >= len(model.acts))), "mistake")
        lines.append(f"The model has never seen {listed(foreign)}, which makes {rows}.")
    if not evaluation.intervals:
        lines.append(f"There are no intervals, which need {FEWEST_DIALOGUES} labelled dialogues.")
    return lines + describe_differences(model, evaluation.utterances)


def acts_table(evaluation: Evaluation) -> pd.DataFrame:
    """The scores of each act that occurs or was predicted."""
    counts = evaluation.confusion
    table = per_act_table(counts, evaluation.acts)
    return table[(counts + counts.T).sum(axis=0)[table.index] > 0]


def confusions_table(evaluation: Evaluation) -> pd.DataFrame:
    """The commonest pairs of a true act and a wrong prediction."""
    pairs = evaluation.mistakes.value_counts(["act", "predicted_act"]).head(_CONFUSIONS_SHOWN)
    rows = [(*pair, f"{count:,}") for pair, count in pairs.items()]
    return pd.DataFrame(rows, columns=["True act", "Predicted", "Rows"])


def cues_table(evaluation: Evaluation) -> pd.DataFrame:
    """For each act that is predicted, the cues that favoured it most in this data."""
    sample = sample_stretches(np.arange(len(evaluation.utterances)), _ROWS_FOR_CUES)
    found = strongest_cues(evaluation.model, evaluation.utterances.take(sample))
    cues = {str(act): "; ".join(phrases) for act, phrases in found.items()}
    rows = [(act, cues[act]) for act in evaluation.per_act["act"] if act in cues]
    return pd.DataFrame(rows, columns=["Act", "Strongest cues"])


def coverage_table(evaluation: Evaluation) -> pd.DataFrame:
    """What is gained by trusting only the surer predictions."""
    rows = [
        (f"{least:g} or more" if least else "any", percent(share), percent(accuracy))
        for least, share, accuracy in evaluation.coverage.to_numpy()
    ]
    return pd.DataFrame(rows, columns=["Confidence", "Share of rows", "Accuracy"])


def surest_mistakes(evaluation: Evaluation) -> list[dict[str, Any]]:
    """The surest distinct mistakes. Each has its `talk`: (speaker, text, is the mistake)."""
    spoken, shown = evaluation.utterances, []
    mistakes = evaluation.mistakes.drop_duplicates(["text", "act", "predicted_act"])
    for row, mistake in mistakes.head(_MISTAKES_SHOWN).iterrows():
        dialogue = np.flatnonzero(spoken.dialogue == mistake["dialogue"])
        place = dialogue.searchsorted(row)
        around = dialogue[max(place - _CONTEXT_ROWS, 0) : place + 2]
        talk = [(spoken.speaker[r], _shortened(spoken.text[r]), r == row) for r in around]
        shown.append({**mistake, "talk": talk})
    return shown


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
