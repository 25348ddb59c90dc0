"""Reading the data that a command names, and checking where the command may write."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from activedac.cli import options, with_option_names
from activedac.cli.output import say
from activedac.errors import UserError
from activedac.files import as_private_as, check_output, is_project
from activedac.readers import ReadOptions
from activedac.wording import counted
lazy from activedac.dialogue import Corpus
lazy from activedac.models.storage import is_model
lazy from activedac.project import read_corpus
lazy from activedac.readers import CORPORA, check_writable, describe, load
lazy from activedac.readers.rules import Rules


def read_options(given: Mapping[str, Any]) -> ReadOptions:
    """The options among `given` that say how to read the data."""
    return ReadOptions(**options.given_for(ReadOptions, given))


def load_and_describe(data: str | Path, reading: ReadOptions) -> Corpus:
    """Read the data, and say in a line what was read."""
    corpus = load(data, reading)
    say_what_was_read(corpus, with_rules=bool(reading.rules))
    return corpus


def say_what_was_read(corpus: Corpus, with_rules: bool = True) -> None:
    """Print the summary, and how each of the corpus's rules fares."""
    say(with_option_names(describe(corpus)))
    if with_rules and "rules" in corpus.recipe:
        rules = Rules.from_json(corpus.recipe["rules"])
        for rule in rules.tally(corpus.utterances, corpus.dimensions, corpus.answers).itertuples():
            agreed = f", and {rule.agreed:,} of {counted(rule.answered, 'label')} agree"
            say(
                f"  The rule for {rule.act} on line {rule.line} matches "
                f"{counted(rule.matches, 'row')}{agreed if rule.answered else ''}."
            )


def names_project(data: str) -> bool:
    """Whether a command's DATA is a project."""
    return data not in CORPORA and is_project(data)


def load_data_or_project(data: str, reading: ReadOptions, with_rules: bool = False) -> Corpus:
    """As `load_and_describe`, where DATA may also be a project, whose rules may be shown."""
    if not names_project(data):
        return load_and_describe(data, reading)
    typed = reading if isinstance(reading.acts, str) else replace(reading, acts=())
    if typed != ReadOptions(data_dir=reading.data_dir, recipe=reading.recipe):
        raise UserError(f"{data} is a project, whose columns are fixed. Leave out their options.")
    project = Path(data).expanduser()
    # What the command writes from a private project is private too.
    click.get_current_context().with_resource(as_private_as(project))
    corpus = read_corpus(project)
    say_what_was_read(corpus, with_rules)
    return corpus


def check_table_path(out: Path, writer: str, force: bool, *inputs: str | Path | None) -> None:
    """Refuse, before the work is done, a path that a table can't or shouldn't be written to."""
    paths = [Path(name).expanduser() for name in inputs if name and name not in CORPORA]
    check_output(out, writer, force, paths)
    check_writable(out)
    for source in paths:
        if source.resolve() in out.resolve().parents:
            raise UserError(f"{out} would be read as data in {source}. Write outside that folder.")


def check_model_path(out: Path, force: bool, *inputs: str | Path | None) -> None:
    """As `check_table_path`, for a model. Nobody edits a model, so any model may be replaced."""
    check_output(out, "train", force or is_model(out), inputs)
