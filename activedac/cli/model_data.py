"""A saved model together with the data that a command applies it to."""

from pathlib import Path

from activedac.cli.data import load_data_or_project
from activedac.errors import UserError
from activedac.readers import ReadOptions
from activedac.wording import listed
lazy from activedac.dialogue import Corpus
lazy from activedac.models.model import Model
lazy from activedac.models.storage import read_model
lazy from activedac.readers import split_sentences
lazy from activedac.readers.python_input import as_utterances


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
    return model, corpus
