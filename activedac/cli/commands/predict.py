"""`activedac predict`"""

from pathlib import Path
from typing import Any

import click

from activedac.cli import options
from activedac.cli.data import (
    check_table_path,
    load_data_or_project,
    read_options,
)
from activedac.cli.output import say
from activedac.errors import UserError
from activedac.files import output
from activedac.readers import ReadOptions


@click.command()
@click.argument("model", type=options.path)
@click.argument("data")
@options.out_table
@options.force
@options.from_settings(ReadOptions)
def command(model: Path, data: str, out: Path, force: bool, **given: Any) -> None:
    """Write the data's columns, then predicted_act and confidence.

    MODEL is a file that `train` wrote. DATA is a corpus, file, folder or project.
    """
    from activedac.models.estimator import load_model
    from activedac.readers import write_table
    from activedac.readers.assemble import counted
    from activedac.readers.columns import listed
    from activedac.readers.python_input import as_utterances

    reading = read_options(given)
    check_table_path(out, "predict", force, data, model, reading.side_table)
    classifier = load_model(model)
    corpus = load_data_or_project(data, reading)
    dense_names = classifier.model_.dense_names
    utterances = as_utterances(corpus, dense_names)
    if dense_names and utterances.dense is None:
        if reading.dense_columns or reading.side_table:
            raise UserError(
                f"The model's dense columns are {listed(dense_names)}. Use those names."
            )
        say(f"The data lacks the dense columns {listed(dense_names)}, so only its text is used.")
    acts, confidence = classifier.predict_with_confidence(utterances)

    table, added = corpus.table, {"predicted_act": acts, "confidence": confidence.round(4)}
    for name in filter(table.columns.__contains__, added):
        kept_as = f"input_{name}"
        while kept_as in table:
            kept_as = f"input_{kept_as}"
        table = table.rename(columns={name: kept_as})
        say(f"The data's own column {name} is kept as {kept_as}.")
    with output(out, "predict", force) as partial:
        write_table(table.assign(**added).sort_index(), partial)
    say(f"Wrote {counted(len(table), 'prediction')} to {out}.")
