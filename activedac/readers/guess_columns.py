"""Giving each guessed act to the dimension that it belongs to."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations
from typing import Self

import numpy as np

from activedac.dialogue import NO_ACT
from activedac.errors import UserError
from activedac.guesses import Guesses
from activedac.readers.acts import act_spellings, resolve_act, tidy
from activedac.readers.answers import acts_in_cell
from activedac.readers.cells import map_distinct
from activedac.scheme import NONE, SEPARATORS, Dimension, join_acts


@dataclass(frozen=True)
class KnownActs:
    """The acts that guesses are matched with.

    Attributes
    ----------
    dimensions : sequence of Dimension
    acts : mapping
        Each dimension's acts, by its name.
    incomplete : collection of str
        The dimensions that may have more acts. They take a new one if no other dimension could.
    """

    dimensions: Sequence[Dimension]
    acts: Mapping[str, Sequence[str]]
    incomplete: Collection[str] = ()

    @classmethod
    def in_answers(cls, dimensions: Sequence[Dimension], answers: Mapping[str, np.ndarray]) -> Self:
        """The acts that occur in each dimension's answers, which need not be all."""
        acts = {
            d.name: sorted({act for answer in set(answers[d.name]) for act in d.acts_in(answer)})
            for d in dimensions
        }
        return cls(dimensions, acts, list(acts))

    def guesses(
        self, source: str, cells: np.ndarray, speakers: np.ndarray, column: str = ""
    ) -> tuple[list[Guesses], Counter[str]]:
        """A column's guesses in each dimension that gets any, and how often each unknown act came.

        A `column` with a dimension's name in its own, such as `llm_topic`, is for that one alone.
        """
        answers, unknown = self.distribute(cells, speakers, self._named_in(column))
        return [Guesses.of(source, *pair) for pair in answers.items() if any(pair[1])], unknown

    def distribute(
        self, cells: np.ndarray, speakers: np.ndarray, meant: np.ndarray | str = ""
    ) -> tuple[dict[Dimension, np.ndarray], Counter[str]]:
        """Each dimension's answers among `cells`, and how often each unknown act came.

        `meant` names the only dimension that a cell can be for, or is "" where it could be any.
        """
        cells = map_distinct(cells, tidy)
        masks = {
            dimension: dimension.applies_to(speakers) & ((meant == dimension.name) | (meant == ""))
            for dimension in self.dimensions
        }
        candidates = np.sum(list(masks.values()), axis=0)
        divides = bool((candidates > 1).any()) or any(d.several for d in self.dimensions)
        every_act = [act for acts in self.acts.values() for act in acts]

        @cache
        def names_in(cell: str) -> list[str]:
            names = acts_in_cell(cell) if divides and cell not in every_act else [cell]
            return [name for name in names if act_spellings({name: 1})[name] or name in every_act]

        answers, resolvers = {}, []
        for dimension, mask in masks.items():
            acts = list(self.acts.get(dimension.name, ()))
            if dimension.name in self.incomplete:
                counts = Counter(n for c in cells[mask & (candidates == 1)] for n in names_in(c))
                acts += sorted(set(act_spellings(counts, every_act).values()) - set(every_act))
            resolvers.append(resolve := cache(partial(resolve_act, known=acts)))
            answer = partial(_answer, dimension, names_in, resolve)
            answers[dimension] = map_distinct(np.where(mask, cells, ""), answer)
        _check_unambiguous(answers)
        unknown = Counter[str]()
        for cell, count in Counter(cells[candidates > 0].tolist()).items():
            for name in names_in(cell):
                if not (divides and name.casefold() == NONE or any(r(name) for r in resolvers)):
                    unknown[name] += count
        return answers, unknown

    def _named_in(self, column: str) -> str:
        names = (d.name for d in self.dimensions if _words(d.name) in _words(column))
        return max(names, key=len, default="")


def _words(name: str) -> str:
    return f" {' '.join(re.findall(r'[^\W_]+', name.casefold()))} "


def _answer(
    dimension: Dimension,
    names_in: Callable[[str], list[str]],
    resolve: Callable[[str], str | None],
    cell: str,
) -> str:
    """What a cell says in a dimension, whose acts `resolve` knows."""
    names = names_in(cell)
    acts = {act for act in map(resolve, names) if act}
    if not dimension.several:
        return acts.pop() if len(acts) == 1 else NO_ACT
    acts = {act for act in acts if act.casefold() != NONE and not SEPARATORS.search(act)}
    return join_acts(acts) if acts or [name.casefold() for name in names] == [NONE] else NO_ACT


def _check_unambiguous(answers: Mapping[Dimension, np.ndarray]) -> None:
    for first, second in combinations(answers, 2):
        for one, other in dict.fromkeys(zip(answers[first], answers[second], strict=True)):
            if shared := set(first.acts_in(one)) & set(second.acts_in(other)):
                raise UserError(
                    f"{min(shared)!r} is an act of both {first.name!r} and {second.name!r}.\n"
                    f"Say which is meant: in the column's name, as in 'guess_{second.name}', or "
                    "for rules in a column 'dimension'."
                )
