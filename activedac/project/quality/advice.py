"""Whether to go on labelling, judged afresh from the project's present state."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from activedac.active.stopping import SPACING, STABLE_PREDICTIONS, WINDOW, Reading, rules_met
from activedac.wording import counted

LOWEST_ACCURACY = 0.7
_FEW_LABELS = 10
_NAMED_ACTS = 3


@dataclass(frozen=True)
class Advice:
    """Whether labelling could stop early, and a text that says what this rests on."""

    stop: bool
    text: str


def advise(
    readings: Iterable[Sequence[Any]],
    act_counts: Mapping[str, int],
    estimate: Mapping[str, float] | None,
    remaining: int,
    open_work: str = "",
    labelled: int | None = None,
) -> Advice:
    """Advise stopping only if every act has a label, the model has settled, and it is accurate.

    Parameters
    ----------
    readings : iterable of sequences
        The fields of each `Reading` so far, oldest first.
    act_counts : mapping
        The number of labels of every act in the tag set.
    estimate : mapping or None
        The estimated `accuracy`, and the number of items `judged` for it.
    remaining : int
        Utterances that are neither labelled nor skipped.
    open_work : str
        The second opinions and disputes that are still open, if there are any.
    labelled : int, optional
        The number of labelled utterances, if each can have several acts.
    """
    if not remaining:
        text = f"Every utterance has an answer, but the team has {open_work}."
        return Advice(False, text if open_work else "Nothing is left to label.")
    labelled = labelled or sum(act_counts.values())
    if not labelled:
        return Advice(False, "Keep going: nothing is labelled yet.")
    if unused := [act for act, count in act_counts.items() if not count]:
        return Advice(False, f"Keep going: there is no label yet for {_some_of(unused)}.")
    # A reading of more labels than there are now was taken before some were withdrawn.
    valid = [reading for fields in readings if (reading := Reading(*fields)).labels <= labelled]
    if len(valid) < WINDOW or labelled >= valid[-1].labels + 2 * SPACING:
        return Advice(
            False,
            "Keep going: there are too few recent checks to tell whether the model has settled. "
            f"It is checked every {SPACING} labels.",
        )
    rules = rules_met(valid)
    evidence = _evidence(valid, rules)
    if not rules:
        return Advice(False, f"Keep going: the model has not settled. {evidence}")
    if estimate and estimate["accuracy"] < LOWEST_ACCURACY:
        return Advice(
            False,
            f"The model has settled, but its estimated accuracy is only {estimate['accuracy']:.0%}."
            " More labels may not help: review the doubtful ones, and look for confused acts.",
        )
    text = f"You could stop. {evidence} {_limits(act_counts, estimate)}"
    return Advice(True, f"{text} The team still has {open_work}." if open_work else text)


def describe_open_work(disputed: int, second_opinions: int) -> str:
    """Such as "2 open disputes and 1 second opinion to give", or "" if there are none."""
    parts = {
        counted(disputed, "open dispute"): disputed,
        f"{counted(second_opinions, 'second opinion')} to give": second_opinions,
    }
    return " and ".join(part for part, count in parts.items() if count)


def _some_of(acts: Sequence[str]) -> str:
    named = ", ".join(map(repr, acts[:_NAMED_ACTS]))
    return named + (f" and {len(acts) - _NAMED_ACTS:,} more" if len(acts) > _NAMED_ACTS else "")


def _evidence(readings: Sequence[Reading], rules: Sequence[str]) -> str:
    window = readings[-WINDOW:]
    checks = f"Over the last {WINDOW} checks, up to {window[-1].labels:,} labels,"
    if rules and STABLE_PREDICTIONS not in rules:
        now = fmean(reading.uncertainty for reading in window)
        peak = max(reading.uncertainty for reading in readings)
        return f"{checks} {now:.1%} of predictions were close calls, down from {peak:.1%}."
    kappa = fmean([reading.kappa for reading in window if reading.kappa is not None] or [0])
    return f"{checks} successive models agreed with a kappa of {kappa:.2f}."


def _limits(act_counts: Mapping[str, int], estimate: Mapping[str, float] | None) -> str:
    text = "Accuracy has not been estimated."
    if estimate:
        text = f"Accuracy is {estimate['accuracy']:.0%} on {estimate['judged']:,} random items."
    if rare := [act for act, count in act_counts.items() if count < _FEW_LABELS]:
        text += f" There are fewer than {_FEW_LABELS} labels for {_some_of(rare)}."
    return text
