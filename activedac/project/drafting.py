"""Finding, adding and describing acts in a draft of the tag set, by the names that people type."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from activedac.errors import UserError
from activedac.project.store.acts import Draft, StoredAct
from activedac.wording import listed
lazy from activedac.models.learner import check_act_count
lazy from activedac.readers.acts import resolve_act, tidy
lazy from activedac.readers.answers import check_act_name
lazy from activedac.readers.codebook import Codebook
lazy from activedac.readers.codebook_file import as_codebook

MAX_ACT_NAME = 200
type Name = str | int


def as_stated(stated: Any) -> Codebook:
    """The codebook for what a person gave as `acts`, with tidy names and each of them once."""
    codebook = as_codebook(stated)
    entries: dict[Any, Any] = {}
    for entry in (entry for entry in codebook.entries if entry.name.strip()):
        name, examples = checked_name(entry.name), tuple(_tidied(entry.examples))
        entry = replace(entry, name=name, description=entry.description.strip(), examples=examples)
        entries.setdefault((entry.dimension, name), entry)
    if stated is not None and not entries:
        raise UserError("`acts` names no act. List them with commas, such as question,answer.")
    return replace(codebook, entries=tuple(entries.values()))


def _tidied(examples: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, as_list(examples)))))


def add_new(draft: Draft, names: Iterable[Name]) -> list[str]:
    """Add those of the acts that the draft's dimension lacks, and return them."""
    return [add_act(draft, name).name for name in names if not find_act(draft, name)]


def as_list(texts: Iterable[Any]) -> list[Any]:
    return [texts] if isinstance(texts, str) else list(texts)


def checked_name(typed: Name) -> str:
    if not 0 < len(name := tidy(str(typed))) <= MAX_ACT_NAME:
        raise UserError(f"An act needs a name of 1 to {MAX_ACT_NAME} characters.")
    return name


def find_act(draft: Draft, typed: Name) -> StoredAct | None:
    active = draft.active
    return active.get(str(typed)) or active.get(resolve_act(str(typed), active) or "")


def require_act(draft: Draft, typed: Name) -> StoredAct:
    if act := find_act(draft, typed):
        return act
    raise UserError(f"There is no act {typed!r}. The acts are: {listed(draft.active) or 'none'}.")


def add_act(draft: Draft, name: Name) -> StoredAct:
    check_act_count(len(draft.active) + 1)
    check_act_name(name := checked_name(name), draft.dimension)
    return draft.add(name)


def part_of(draft: Draft, whole: StoredAct, name: Name) -> StoredAct:
    """A new part starts with the whole's description, and its namesake with the examples too."""
    if known := find_act(draft, name):
        return known
    part = add_act(draft, name)
    part.description = whole.description
    if resolve_act(part.name, [whole.name]):
        part.examples = whole.examples
    return part


def describe_act(
    act: StoredAct, description: str | None, examples: Iterable[str] | None
) -> StoredAct:
    if description is not None:
        act.description = description.strip()
    if examples is not None:
        act.examples = json.dumps(_tidied(examples))
    return act
