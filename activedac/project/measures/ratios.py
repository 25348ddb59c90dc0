"""Ratios of acts, such as "reflection+summary/question"."""

from collections.abc import Mapping, Sequence

import numpy as np

from activedac.errors import UserError
from activedac.project.quality.shares import Shares
from activedac.wording import listed

# The acts of one side of a ratio, each as the number of its dimension and its column there.
type Side = list[tuple[int, int]]


def read_ratio(text: str, acts: Mapping[str, Sequence[str]]) -> tuple[Side, Side]:
    """The two sides, given the acts of each dimension. An act's name may itself hold / or +."""
    places: dict[str, Side] = {}
    for number, (dimension, names) in enumerate(acts.items()):
        for column, act in enumerate(names):
            for name in {act, act.casefold(), f"{dimension}:{act}"}:
                places.setdefault(name, []).append((number, column))

    def find(name: str) -> Side:
        return places.get(name.strip()) or places.get(name.strip().casefold(), [])

    slashes = [at for at, character in enumerate(text) if character == "/"]
    readings = [
        [[side] if find(side) else side.split("+") for side in (text[:at], text[at + 1 :])]
        for at in slashes
    ]
    if not readings:
        raise UserError(f"The ratio {text!r} has no slash. Write it as A/B, or as A+B/C.")
    top, bottom = min(readings, key=lambda sides: sum(not find(n) for s in sides for n in s))
    for name in (*top, *bottom):
        if not find(name):
            known = listed(dict.fromkeys(act for names in acts.values() for act in names))
            raise UserError(f"The ratio {text!r} names no act by {name.strip()!r}. Use {known}.")
        if len(find(name)) > 1:
            example = f"{list(acts)[find(name)[0][0]]}:{name.strip()}"
            raise UserError(f"Several dimensions have {name.strip()!r}. Name one, as in {example}.")
    return [find(name)[0] for name in top], [find(name)[0] for name in bottom]


def ratio_shares(
    sides: tuple[Side, Side], estimators: Sequence[Shares], applies: Sequence[np.ndarray]
) -> Shares:
    """An estimator whose acts are the two sides and their mean, scaled to lie from 0 to 1."""
    tables = []
    for field in ("probabilities", "targets"):
        top, bottom = (
            np.sum([getattr(estimators[d], field)[:, act] * applies[d] for d, act in side], axis=0)
            for side in sides
        )
        tables.append(np.c_[top, bottom, (top + bottom) / 2])
    probabilities, targets = np.array(tables) / np.max(tables, initial=1)
    is_known = np.all([estimators[d].is_known | ~applies[d] for d, _ in sides[0] + sides[1]], 0)
    names = ["numerator", "denominator", "mean"]
    return Shares(names, probabilities, targets, is_known, estimators[0].sample, several=True)
