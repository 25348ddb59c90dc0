"""`activedac convert`"""

from pathlib import Path
from typing import Any

import click

from activedac.cli import options
from activedac.cli.data import check_table_path, load_data_or_project, read_options
from activedac.cli.output import say
from activedac.files import output
from activedac.readers import ReadOptions
from activedac.wording import counted
lazy from activedac.readers import as_table, write_table


@click.command()
@click.argument("data")
@options.out_table
@options.force
@options.acts
@options.from_settings(ReadOptions)
def command(data: str, out: Path, force: bool, **given: Any) -> None:
    """Write what was read, to check it before you label.

    DATA is a corpus, file, folder or project. The rows are in spoken order, and the columns are
    dialogue, speaker, text, act (or each dimension) and then the data's others.
    """
    reading = read_options(given)
    check_table_path(out, "convert", force, data, reading.side_table, reading.rules)
    corpus = load_data_or_project(data, reading)
    with output(out, "convert", force) as partial:
        write_table(as_table(corpus), partial)
    say(f"Wrote {counted(len(corpus), 'utterance')} to {out}.")
