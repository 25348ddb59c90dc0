"""All of a project's guesses: stored ones, and those from its rules, codebook and settings."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from activedac.active.dimensions import PoolDimension
from activedac.guesses import Guesses
from activedac.models import derived_guesses
from activedac.models.settings import ModelSettings
from activedac.project.store import acts, dimensions, guesses
from activedac.project.store.corpus import Pool
from activedac.project.store.database import Database
from activedac.readers.guess_columns import KnownActs
from activedac.readers.rules import Rule, Rules


class GuessSources:
    """Keeps a pool's guesses. Those that stay the same stay the same objects, as `fit` wants.

    Attributes
    ----------
    latest : list of PoolDimension
        What `dimensions` last returned.
    """

    def __init__(self, db: Database, pool: Pool, settings: ModelSettings) -> None:
        self._db, self._pool, self._settings = db, pool, settings
        self._version: object = None
        self.latest: list[PoolDimension] = []

    def dimensions(self) -> list[PoolDimension]:
        """Each dimension with its guesses. It is the same list until any of them changes."""
        db, pool = self._db, self._pool
        now = (acts.version(db), guesses.version(db), db.get("recipe").get("rules"))
        if now != self._version:
            earlier = [source for asked in self.latest for source in asked.guesses]
            sources = [
                next((old for old in earlier if _are_equal(old, new)), new)
                for new in read_guesses(db, pool, self._settings)
            ]
            if sources != earlier or not self.latest:
                own = ([s for s in sources if s.dimension == one.name] for one in pool.dimensions)
                self.latest = list(
                    map(PoolDimension, pool.dimensions, pool.applies.values(), own, strict=True)
                )
            self._version = now
        return self.latest


def read_guesses(db: Database, pool: Pool, settings: ModelSettings | None = None) -> list[Guesses]:
    """The stored guesses and the rules', by dimension. With `settings`, also the derived ones."""
    given, found = [*guesses.read(db, pool), *_from_rules(db, pool)], []
    for dimension in pool.dimensions:
        tag_set, spoken = acts.tag_set(db, dimension.id).values(), pool.utterances
        sources: list[Guesses | None] = [one for one in given if one.dimension == dimension.name]
        # Guesses that nobody asked for must not switch off the second stage.
        if settings and not settings.sequence:
            examples = {act.name: act.examples for act in tag_set}
            meanings = {act.name: act.explanation for act in tag_set}
            sources += [
                derived_guesses.from_examples(spoken, dimension, examples),
                derived_guesses.from_descriptions(settings, spoken, dimension, meanings),
                derived_guesses.from_starting_model(settings, spoken, dimension, list(meanings)),
            ]
        for source in filter(None, sources):
            source = source.only(rows=pool.applies[dimension.name])
            used = np.compress(source.probabilities.sum(axis=0) > 0, source.acts).tolist()
            found += [source.only(used)] * bool(source.covered.any())
    return found


def current_recipe(db: Database) -> dict[str, Any]:
    """How the data was read, with rules that name the acts and dimensions as they are now."""
    recipe = db.get("recipe")
    if stored := recipe.get("rules"):
        names = {one.id: acts.ActNames(db, one) for one in dimensions.in_use(db)}
        keys = dimensions.earlier_names(db) | {n.dimension.name: key for key, n in names.items()}
        keys = {name.casefold(): key for name, key in keys.items()}
        renamed = (_renamed(db, rule, names, keys) for rule in Rules.from_json(stored).rules)
        recipe["rules"] = Rules(tuple(renamed)).to_json()
    return recipe


def read_rules(db: Database) -> Rules | None:
    """The project's rules, if it has any."""
    stored = current_recipe(db).get("rules")
    return Rules.from_json(stored) if stored else None


def _renamed(
    db: Database, rule: Rule, names: Mapping[int, acts.ActNames], keys: Mapping[str, int]
) -> Rule:
    key = keys.get(rule.dimension.casefold())
    for known in (known for own, known in names.items() if key in (None, own)):
        if today := known.counts_as(known.meaning(rule.act) or 0):
            name = db.value("SELECT name FROM acts WHERE id = ?", today)
            return replace(rule, act=name or rule.act, dimension=known.dimension.name * bool(key))
    return rule


def _from_rules(db: Database, pool: Pool) -> Iterator[Guesses]:
    if rules := read_rules(db):
        names = {one.name: list(acts.ids_by_name(db, one.id)) for one in pool.dimensions}
        spoken = replace(pool.utterances, speaker=pool.roles)
        yield from rules.guesses(spoken, KnownActs(pool.dimensions, names))[0]


def _are_equal(first: Guesses, second: Guesses) -> bool:
    return (
        (first.source, first.dimension, first.acts)
        == (second.source, second.dimension, second.acts)
        and np.array_equal(first.covered, second.covered)
        and not (first.probabilities != second.probabilities).nnz
    )
