"""`activedac predict`"""

from pathlib import Path
from typing import Any

import click

from activedac.cli import options
from activedac.cli.data import check_table_path, read_options
from activedac.cli.model_data import load_model_and_data
from activedac.cli.output import say
from activedac.files import output
from activedac.readers import ReadOptions
from activedac.wording import counted
lazy from activedac.models.description import describe_differences
lazy from activedac.models.explanation import reasons
lazy from activedac.readers import write_table
lazy from activedac.readers.python_input import as_utterances


@click.command()
@click.argument("model", type=options.path)
@click.argument("data")
@options.out_table
@click.option("--explain", is_flag=True, help="Add the column because: the cues for each act.")
@options.force
@options.from_settings(ReadOptions)
def command(model: Path, data: str, out: Path, explain: bool, force: bool, **given: Any) -> None:
    """Write the data's columns, then predicted_act and confidence.

    MODEL is a file that `train` wrote. DATA is a corpus, file, folder or project.
    """

    reading = read_options(given)
    check_table_path(out, "predict", force, data, model, reading.side_table)
    trained, corpus = load_model_and_data(model, data, reading)
    utterances = as_utterances(corpus, trained.dense_names)
    for line in describe_differences(trained, utterances):
        say(line)
    acts, confidence = trained.predict(utterances)

    table, added = corpus.table, {"predicted_act": acts, "confidence": confidence.round(4)}
    if explain:
        added["because"] = reasons(trained, utterances)
    for name in filter(table.columns.__contains__, added):
        kept_as = f"input_{name}"
        while kept_as in table:
            kept_as = f"input_{kept_as}"
        table = table.rename(columns={name: kept_as})
        say(f"The data's own column {name} is kept as {kept_as}.")
    with output(out, "predict", force) as partial:
        write_table(table.assign(**added).sort_index(), partial)
    say(f"Wrote {counted(len(table), 'prediction')} to {out}.")
