"""`activedac train`"""

import warnings
from pathlib import Path
from typing import Any

import click

from activedac.cli import options
from activedac.cli.data import check_model_path, load_data_or_project, names_project, read_options
from activedac.cli.output import say
from activedac.models.settings import ModelSettings
from activedac.readers import ReadOptions
from activedac.wording import counted
lazy from activedac.models.description import describe_results
lazy from activedac.models.estimator import DialogueActClassifier
lazy from activedac.project import Project
lazy from activedac.studies.pretrained import overlap_remarks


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
@options.acts
@options.from_settings(ReadOptions)
def command(data: str, out: Path, force: bool, seed: int, **given: Any) -> None:
    """Train a model on every labelled utterance and any guesses, and save it.

    DATA is a corpus, file, folder or project. A project's own settings are the defaults.
    """

    reading, settings = read_options(given), options.given_for(ModelSettings, given)
    check_model_path(
        out, force, data, reading.side_table, reading.rules, settings.get("start_from")
    )
    corpus = load_data_or_project(data, reading, with_rules=True)
    classifier = DialogueActClassifier(**settings, random_state=seed)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default", UserWarning)
        if not names_project(data):
            classifier.fit(corpus)
        else:
            with Project.open(options.path(data)) as project:
                if settings or seed:
                    classifier.set_params(**project.settings.for_model() | settings)
                    classifier.fit(corpus, random_rows=project.random_rows())
                else:
                    classifier = project.train()  # from the features that it has cached
    classifier.save(out)
    remarks = overlap_remarks([classifier.model_.settings], corpus.utterances)
    notes = [str(warning.message) for warning in caught]
    for line in (*notes, *describe_results(classifier.model_), *remarks):
        say(line)
    labels = counted(sum(int((acts != "").sum()) for acts in corpus.answers.values()), "label")
    guesses = " and on guesses" if classifier.model_.sources else ""
    say(f"Trained on {labels} of {len(classifier.model_.acts)} acts{guesses}. Saved {out}.")
