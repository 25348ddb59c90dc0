"""Taking guesses and rules into a project, as part of the log's open entry."""

import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.guesses import Guesses
from activedac.project.guess_sources import current_recipe
from activedac.project.sheets.layout import SKIP
from activedac.project.sheets.reading import Sheet
from activedac.project.store import acts, dimensions, guesses, log
from activedac.project.store.corpus import read_corpus, read_pool
from activedac.project.store.database import Database
from activedac.readers import ReadOptions, resolve_act
from activedac.readers.answers import spell_answers
from activedac.readers.codebook import Codebook
from activedac.readers.columns import ColumnFinder
from activedac.readers.guess_sources import with_guess_columns, with_rules
from activedac.readers.options import GUESS
from activedac.readers.rules import SOURCE, Rules
from activedac.wording import listed


def take_corpus(db: Database, corpus: Corpus, rows: Sequence[int | None]) -> guesses.Guessed:
    """Store a corpus's guesses for those of its utterances that have a row, and keep its rules."""
    recipe, stored = current_recipe(db), db.get("recipe")
    columns = [*recipe.get("guess_column", ()), *corpus.recipe.get("guess_column", ())]
    new = {"guess_column": list(dict.fromkeys(columns)), "rules": corpus.recipe.get("rules")}
    if new := {key: value for key, value in new.items() if value and value != recipe.get(key)}:
        key = db.value("SELECT rowid FROM properties WHERE name = 'recipe'")
        log.edit(db, [log.Edit("properties", key, "value", json.dumps(stored | new))])
    known = {at: row for at, row in enumerate(rows) if row is not None}
    places = np.fromiter(known, np.intp)
    return guesses.record(db, [one.take(places) for one in corpus.guesses], list(known.values()))


def take_options(db: Database, options: ReadOptions) -> guesses.Guessed:
    """Apply `guess_column` and `rules` to the data that the project holds."""
    pool, wanted = read_pool(db), options.named_columns()
    corpus, header = read_corpus(db, pool), db.get("header")
    found = ColumnFinder().find(header, list(wanted.values()), db.path)
    if missing := [name for name in wanted.values() if name not in found]:
        raise UserError(
            f"The project's data has no column {missing[0]!r}, only {listed(header)}.\n"
            "Give `guess_column` to `add`, with a file that has it."
        )
    corpus = replace(
        corpus,
        utterances=replace(pool.utterances, speaker=pool.roles),
        columns={role: found[name] for role, name in wanted.items()},
        recipe={"guess_column": [role.removeprefix(GUESS) for role in wanted]},
    )
    codebook = Codebook.of({one.name: acts.ids_by_name(db, one.id) for one in pool.dimensions})
    corpus = with_guess_columns(corpus, codebook)
    if options.rules:
        rules = options.rules if isinstance(options.rules, Rules) else Rules.read(options.rules)
        rules.check(pool.roles, corpus.dimensions)
        corpus = with_rules(corpus, rules, codebook)
    return take_corpus(db, corpus, pool.rows.tolist())


def take_sheet(db: Database, sheet: Sheet, source: str) -> guesses.Guessed:
    """Store the acts in a sheet or an export as the guesses of `source`."""
    if source.casefold() in ("", SOURCE, "model"):
        raise UserError(f"{source!r} can't name a source of guesses. Choose a name such as llm.")
    found = []
    for one in dimensions.in_use(db):
        known = list(acts.ids_by_name(db, one.id))
        for cells in (cells for sent, cells in sheet.answers.items() if sent.id == one.id):
            answers = spell_answers(np.array(cells, dtype=object), one, known)[0]
            skips = [a for a in set(answers) - {*known} if resolve_act(a, [SKIP])]
            found.append(Guesses.of(source, one, np.where(np.isin(answers, skips), "", answers)))
    return guesses.record(db, found, sheet.rows)
