"""The guesses in the columns of a table, for training a classifier and for using a model."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from activedac.dialogue import Corpus, Utterances
from activedac.errors import UserError
from activedac.guesses import Guesses
from activedac.models.given_answers import Answers
from activedac.models.model import Model
from activedac.readers.cells import column_text
from activedac.readers.codebook import Codebook
from activedac.readers.columns import named_column
from activedac.readers.guess_sources import with_guess_columns, with_rules
from activedac.readers.options import GUESS
from activedac.readers.python_input import Given
from activedac.readers.rules import Rules


def training_guesses(
    given: Given,
    answers: Sequence[Answers],
    guess_column: str | Sequence[str],
    rules: str | Path | Rules | None,
) -> tuple[Sequence[Guesses], dict[str, Any]]:
    """The guesses that came with the data and those that the options add, and their recipe."""
    sources = [guess_column] if isinstance(guess_column, str) else list(guess_column or ())
    if not sources and not rules:
        return given.guesses, given.recipe
    table, dimensions = given.table, tuple(one.dimension for one in answers)
    first, *later = (one.cells(len(given.order)) for one in answers)
    remembered = [*given.recipe.get("guess_column", ()), *sources]
    corpus = Corpus(
        "X",
        given.utterances,
        first,
        table,
        {GUESS + name: named_column(list(table), name, "X") for name in sources},
        recipe=given.recipe | {"guess_column": list(dict.fromkeys(remembered))},
        dimensions=dimensions,
        later_acts=tuple(later),
        guesses=tuple(one for one in given.guesses if one.source not in sources),
    )
    corpus = with_guess_columns(corpus, codebook := Codebook.of(()))
    if rules:
        rules = rules if isinstance(rules, Rules) else Rules.read(rules)
        rules.check(given.utterances.speaker, dimensions)
        corpus = with_rules(corpus, rules, codebook)
    return corpus.guesses, corpus.recipe


def new_guesses(
    model: Model, utterances: Utterances, table: pd.DataFrame, read: Sequence[Guesses] = ()
) -> list[Guesses]:
    """The guesses that a model can use: those `read` already, or in a column of a source's name."""
    found = [one for one in read if one.source in model.sources and one.dimension in model.tag_sets]
    for source in set(model.sources).difference(one.source for one in found):
        column = None
        with suppress(UserError):  # New data need not have the column.
            column = named_column(list(table), source, "the data")
        if column:
            cells = column_text(table[column])
            found += model.known_acts.guesses(source, cells, utterances.speaker, source)[0]
    return found
