"""What a model says about itself, and about data that differs from what it was trained on."""

from dataclasses import asdict
from itertools import compress

import numpy as np

from activedac.dialogue import Utterances
from activedac.models.block_weights import describe_shares
from activedac.models.model import Model
from activedac.readers.options import ReadOptions
from activedac.wording import counted, listed


def describe_model(model: Model) -> list[str]:
    """When and on what it was trained, its settings, and how it did on held-out labels."""
    record, acts = model.record, counted(len(model.acts), "act")
    settings = asdict(model.settings).items()
    shown = [f"{name}={value}" for name, value in settings if value or name in ("before", "after")]
    if model.dense_names:
        shown.append(f"dense columns {listed(model.dense_names)}")
    for role, name in ReadOptions(recipe=model.recipe).remembered_columns().items():
        shown.append(f"{role} column {name!r}")
    if model.recipe.get("sentences"):
        shown.append("turns split into sentences")
    settings_line = f"Settings: {', '.join(shown)}."
    if record is None:
        return [f"A model of {acts}. Its file doesn't say how it was trained.", settings_line]
    origin = (
        f"A model of {acts}, trained on {record.date} by activedac {record.release}, with "
        f"{counted(record.labels, 'label')} among {counted(record.utterances, 'utterance')}."
    )
    return [origin, settings_line, *describe_results(model)]


def describe_results(model: Model) -> list[str]:
    """What training found: the held-out accuracy, and which parts of the model mattered."""
    if (record := model.record) is None:
        return []
    if record.held_out_accuracy is None:
        lines = ["There were too few labels to hold any out."]
    else:
        labels = counted(record.held_out_labels, "held-out label")
        lines = [f"Accuracy on {labels}: {record.held_out_accuracy:.1%}."]
    if record.hard_labels:
        lines.append(
            "Those labels are harder than the unlabelled rows, on which it will do better."
        )
    if record.sequence_gain is not None:
        lines.append(f"The second stage accounts for {100 * record.sequence_gain:.1f} points.")
    elif model.settings.sequence:
        lines.append("The second stage was left out: it didn't help on held-out dialogues.")
    return lines + ([describe_shares(record.block_shares)] if record.block_shares else [])


def describe_differences(model: Model, utterances: Utterances) -> list[str]:
    """What the model was trained with and has to do without in these utterances."""
    lines, dense = [], utterances.dense
    if model.dense_names and dense is None:
        names = listed(model.dense_names)
        lines.append(f"The data lacks the dense columns {names}, so only its text is used.")
    elif model.dense_names and len(utterances) and (empty := np.isnan(dense).all(axis=0)).any():
        names = listed(list(compress(model.dense_names, empty)))
        lines.append(f"The dense columns {names} are empty, so the model does without them.")
    if model.had_speakers and len(utterances) and not any(utterances.speaker):
        lines.append(
            "The data names no speakers. The model was trained with them, and is less accurate "
            "without. Add a speaker column, or name it with `speaker_column`."
        )
    return lines
