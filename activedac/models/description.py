"""What a model says about itself, and about data that differs from what it was trained on."""

from dataclasses import asdict
from itertools import compress

import numpy as np

from activedac.dialogue import Utterances
from activedac.models.block_weights import describe_shares
from activedac.models.model import Model
from activedac.models.record import TrainingRecord
from activedac.readers.options import ROLES, ReadOptions
from activedac.wording import counted, listed


def describe_model(model: Model) -> list[str]:
    """When and on what it was trained, its settings, and how it did on held-out labels."""
    record, acts = model.heads[0].record, counted(len(model.acts), "act")
    acts += f" in {len(model.heads)} dimensions" if model.heads[1:] else ""
    settings = asdict(model.settings).items()
    shown = [f"{name}={value}" for name, value in settings if value or name in ("before", "after")]
    if model.dense_names:
        shown.append(f"dense columns {listed(model.dense_names)}")
    for role, name in ReadOptions(recipe=model.recipe).remembered_columns().items():
        shown += [f"{role} column {name!r}"] if role in ROLES else []
    if model.recipe.get("sentences"):
        shown.append("turns split into sentences")
    settings_line = f"Settings: {', '.join(shown)}."
    if record is None:
        return [f"A model of {acts}. Its file doesn't say how it was trained.", settings_line]
    labels = sum(head.record.labels for head in model.heads if head.record)
    origin = (
        f"A model of {acts}, trained on {record.date} by activedac {record.release}, with "
        f"{counted(labels, 'label')} among {counted(record.utterances, 'utterance')}."
    )
    return [origin, settings_line, *describe_results(model)]


def describe_results(model: Model) -> list[str]:
    """What training found: held-out accuracy, trust in guesses, and which features mattered."""
    lines = []
    for head in model.heads:
        dimension, results = head.dimension, _results(head.record, model.settings.sequence)
        if dimension.speakers:
            results.insert(0, f"It applies to {listed(dimension.speakers)}.")
        lines += [f"{dimension.name}: {line}" for line in results] if model.heads[1:] else results
    return lines


def _results(record: TrainingRecord | None, sequence: bool) -> list[str]:
    if record is None:
        return []
    labels = counted(record.held_out_labels, "held-out label")
    labels += ", with the guesses" if record.sources else ""
    if record.held_out_accuracy is None:
        lines = ["There were too few labels to hold any out."]
    elif record.held_out_micro_f1 is None:
        lines = [f"Accuracy on {labels}: {record.held_out_accuracy:.1%}."]
    else:
        exact = f"The whole set was right on {record.held_out_accuracy:.1%}."
        lines = [f"Micro-F1 on {labels}: {record.held_out_micro_f1:.1%}. {exact}"]
    if record.hard_labels:
        lines.append(
            "Those labels are harder than the unlabelled rows, on which it will do better."
        )
    if record.sequence_gain is not None:
        lines.append(f"The second stage accounts for {100 * record.sequence_gain:.1f} points.")
    elif sequence:
        lines.append("The second stage was left out: it didn't help on held-out dialogues.")
    lines += [_trust(source, **counts) for source, counts in record.sources.items()]
    return lines + ([describe_shares(record.block_shares)] if record.block_shares else [])


def _trust(source: str, rows: float, answered: float, agreed: float, follows: float) -> str:
    checked = "No label checks them"
    if answered:
        checked = f"People agreed with {agreed:,} of {answered:,} ({agreed / answered:.0%})"
    return (
        f"Guesses of {source!r}: {counted(int(rows), 'row')}. {checked}, "
        f"and the model follows {follows:.0%} of them."
    )


def describe_differences(model: Model, utterances: Utterances) -> list[str]:
    """What the model was trained with and has to do without in these utterances."""
    lines, dense = [], utterances.dense
    if model.dense_names and dense is None:
        names = listed(model.dense_names)
        lines.append(f"The data lacks the dense columns {names}, so only its text is used.")
    elif (
        dense is not None
        and dense.size
        and (empty := np.isnan(dense).all(axis=0)).any()
        and model.dense_names
    ):
        names = listed(list(compress(model.dense_names, empty)))
        lines.append(f"The dense columns {names} are empty, so the model does without them.")
    if model.had_speakers and len(utterances) and not any(utterances.speaker):
        lines.append(
            "The data names no speakers. The model was trained with them, and is less accurate "
            "without. Add a speaker column, or name it with `speaker_column`."
        )
        if model.audience:
            lines.append("So every dimension is predicted for everyone.")
    return lines
