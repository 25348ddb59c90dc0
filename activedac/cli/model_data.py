"""A saved model together with the data that a command applies it to."""

from pathlib import Path

import click

from activedac.cli.data import load_data_or_project
from activedac.errors import UserError
from activedac.readers import ReadOptions
from activedac.wording import listed
lazy from activedac.dialogue import Corpus
lazy from activedac.models.model import Model
lazy from activedac.models.storage import read_model
lazy from activedac.readers import split_sentences
lazy from activedac.readers.python_input import as_utterances

min_confidence = click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    default=0.0,
    metavar="P",
    help="Below this confidence, the model gives no act.",
)


def load_model_and_data(path: Path, data: str, reading: ReadOptions) -> tuple[Model, Corpus]:
    """Open the model, and read the data as its training data was read."""
    model = read_model(path)
    corpus = load_data_or_project(data, model.reading(reading))
    if model.recipe.get("sentences"):  # a project's turns may be whole
        corpus = split_sentences(corpus, model.recipe.get("abbreviations", ()))
    names = model.dense_names
    gave_dense = reading.dense_columns or reading.side_table
    if names and gave_dense and as_utterances(corpus, names).dense is None:
        raise UserError(f"The model's dense columns are {listed(names)}. Use those names.")
    if reading.guess_column or reading.rules:
        for source in {one.source for one in corpus.guesses}.difference(model.sources):
            raise UserError(
                f"The model was not trained with the guesses of {source!r}, so it can't tell how "
                f"far to trust them. Its sources are: {listed(model.sources) or 'none'}."
            )
    return model, corpus
