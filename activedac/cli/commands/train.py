"""`activedac train`"""

from pathlib import Path
from typing import Any

import click

from activedac.cli import options
from activedac.cli.data import (
    check_model_path,
    load_data_or_project,
    names_project,
    read_options,
)
from activedac.cli.output import say
from activedac.models.settings import ModelSettings
from activedac.readers import ReadOptions


@click.command()
@click.argument("data")
@click.option(
    "--out",
    type=options.path,
    required=True,
    metavar="MODEL",
    help="The file to save the model to.",
)
@options.force
@options.from_settings(ModelSettings)
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="The random seed.")
@options.from_settings(ReadOptions)
def command(data: str, out: Path, force: bool, seed: int, **given: Any) -> None:
    """Train a model on every labelled utterance, and save it.

    DATA is a corpus, file, folder or project. A project's own settings are the defaults.
    """
    from activedac.models.estimator import DialogueActClassifier
    from activedac.project import read_model_settings

    reading = read_options(given)
    check_model_path(out, force, data, reading.side_table)
    stored = read_model_settings(Path(data).expanduser()) if names_project(data) else {}
    settings = stored | options.given_for(ModelSettings, given)
    classifier = DialogueActClassifier(**settings, random_state=seed)
    corpus = load_data_or_project(data, reading)
    classifier.fit(corpus).save(out)
    labels = sum(map(bool, corpus.acts))
    say(f"Trained on {labels:,} labels of {len(classifier.classes_)} acts. Saved {out}.")
