"""`activedac predict`"""

from pathlib import Path
from typing import Any

import click

from activedac.cli import options
from activedac.cli.data import check_table_path, read_options
from activedac.cli.model_data import load_model_and_data, min_confidence
from activedac.cli.output import say
from activedac.files import output
from activedac.readers import ReadOptions
from activedac.wording import counted, listed
lazy from activedac.models.description import describe_differences
lazy from activedac.models.explanation import reasons
lazy from activedac.models.given_guesses import new_guesses
lazy from activedac.readers import write_table
lazy from activedac.readers.python_input import as_utterances


@click.command()
@click.argument("model", type=options.path)
@click.argument("data")
@options.out_table
@click.option("--explain", is_flag=True, help="Add the column because: the cues for each act.")
@min_confidence
@options.force
@options.from_settings(ReadOptions)
def command(
    model: Path,
    data: str,
    out: Path,
    explain: bool,
    min_confidence: float,
    force: bool,
    **given: Any,
) -> None:
    """Write the data's columns, then predicted_act and confidence.

    With several dimensions, each has predicted_NAME and confidence_NAME.
    MODEL is a file that `train` wrote. DATA is a corpus, file, folder or project.
    """

    reading = read_options(given)
    check_table_path(out, "predict", force, data, model, reading.side_table, reading.rules)
    trained, corpus = load_model_and_data(model, data, reading)
    utterances = as_utterances(corpus, trained.dense_names)
    for line in describe_differences(trained, utterances):
        say(line)
    guesses = new_guesses(trained, utterances, corpus.table, corpus.guesses)
    if absent := set(trained.recipe.get("guess_column", ())) - {one.source for one in guesses}:
        say(f"The data has no guesses from {listed(sorted(absent))}, so the model does without.")
    predictions, table = trained.predict(utterances, guesses, min_confidence), corpus.table
    added: dict[str, Any] = {}
    for head, (acts, confidence) in zip(trained.heads, predictions, strict=True):
        suffix = f"_{head.dimension.name}" if trained.heads[1:] else ""
        added |= {f"predicted{suffix or '_act'}": acts, f"confidence{suffix}": confidence.round(4)}
        if explain:
            added[f"because{suffix}"] = reasons(trained, head, utterances, guesses) * (
                acts.astype(str) != ""
            )
        if unsure := int((confidence < min_confidence).sum()):
            say(f"predicted{suffix or '_act'} is empty in {counted(unsure, 'unsure row')}.")
    for name in filter(table.columns.__contains__, added):
        kept_as = f"input_{name}"
        while kept_as in table:
            kept_as = f"input_{kept_as}"
        table = table.rename(columns={name: kept_as})
        say(f"The data's own column {name} is kept as {kept_as}.")
    with output(out, "predict", force) as partial:
        write_table(table.assign(**added).sort_index(), partial)
    say(f"Wrote {counted(len(table), 'prediction')} to {out}.")
