"""How data was read, kept by models and projects so that they read new data alike.

A recipe is a dict that JSON can hold. Its keys are fields of `ReadOptions`, and all are optional.
There are three more: `dimensions` is the coding scheme, `corpus` is the corpus that `tagset`
belongs to, and `not_acts` lists the columns that `act_column="none"` turned down.
"""

from dataclasses import replace
from typing import Any

from activedac.dialogue import Corpus
from activedac.readers.column_names import role_of
from activedac.readers.options import GUESS, ROLES, ReadOptions
from activedac.scheme import Dimension


def with_recipe(corpus: Corpus, options: ReadOptions) -> Corpus:
    """The corpus with the recipe by which it was read, and a remark where it differs."""
    columns = corpus.columns | {role: "none" for role in ROLES if options.lacks(role)}
    recipe: dict[str, Any] = {f"{role}_column": columns.get(role) for role in ROLES}
    recipe["guess_column"] = [r.removeprefix(GUESS) for r in columns if r.startswith(GUESS)]
    if corpus.later_acts and corpus.act_columns:
        del recipe["act_column"]
    if corpus.dimensions != (Dimension(),):
        recipe["dimensions"] = [dimension.to_json() for dimension in corpus.dimensions]
    recipe["order_column"] = options.order_column_in(corpus.table.columns)
    recipe["dense_columns"] = list(corpus.dense_names)
    recipe |= {name: options.given_or_remembered(name) for name in ("sheet", "key_column")}
    if options.tagset:
        recipe |= {"corpus": corpus.name, "tagset": str(options.tagset)}
    if options.lacks("act"):
        recipe["not_acts"] = [name for name in corpus.table if role_of(name) == "act"]
    replaced = [
        f"no column {name!r} as before, so {corpus.columns[role]!r} is the {role}"
        for role, name in options.remembered_columns().items()
        if role in ROLES and role_of(name) != role and corpus.columns.get(role, name) != name
    ]
    kept = {key: value for key, value in recipe.items() if value}
    return replace(corpus, recipe=kept, remarks=(*corpus.remarks, *replaced))
