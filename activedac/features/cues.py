"""A recipe of cues, and the compiled loop that turns it into hashed keys for each row."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from activedac.features.analysis import (
    NEXT,
    OTHERS_LAST,
    OWN_LAST,
    PREVIOUS,
    Analysis,
    Stream,
    Trait,
    mix,
    stream_of,
)
from activedac.svm.compiler import kernel

# A role says which utterance a cue reads: an offset in the dialogue, or one of these.
SELF, OTHER, OWN, OWN_SECOND_LAST = 0, 1000, 1001, 1002
_MAX_PARTS = 4
_BOUNDARY = 1


class Grams(NamedTuple):
    """Every n-gram among the first `limit` items of a stream.

    `scaled` makes them weigh the same in a text of any length. An n-gram's last item may come up
    to `skips` items late. With `only_if`, they count only for a row that has that trait.
    """

    weight: float
    role: int
    stream: Stream
    n: int
    scaled: bool = True
    limit: int = 10_000
    skips: int = 0
    only_if: int = -1


class Joint(NamedTuple):
    """One feature from several (role, trait) parts, present when all of them are."""

    weight: float
    parts: Sequence[tuple[int, int]]


class Recipe(NamedTuple):
    """Cues as arrays, which the kernel reads and a saved model stores."""

    grams: np.ndarray
    joints: np.ndarray
    weights: np.ndarray

    def checked(self) -> "Recipe":
        """Compiled code checks no bounds, so a recipe from a file is checked here."""
        grams, joints, weights = self
        if not (
            grams.shape[1:] == (len(Grams._fields) - 1,)
            and joints.shape[1:] == (_MAX_PARTS, 2)
            and grams.dtype == joints.dtype == np.int64
            and weights.shape == (len(grams) + len(joints),)
            and np.isin(grams[:, 1], list(Stream)).all()
            and (grams[:, [2, 4]] > 0).all()
            and (grams[:, 5] >= 0).all()
            and (grams[:, 6] <= max(Trait)).all()
            and (joints[..., 1] <= max(Trait)).all()
        ):
            raise ValueError("the recipe of cues is malformed")
        return self


def compile_recipe(cues: Sequence[Grams | Joint]) -> Recipe:
    grams = [cue for cue in cues if isinstance(cue, Grams)]
    joints = [cue for cue in cues if isinstance(cue, Joint)]
    parts = np.full((len(joints), _MAX_PARTS, 2), -1, dtype=np.int64)
    for index, joint in enumerate(joints):
        parts[index, : len(joint.parts)] = joint.parts
    return Recipe(
        np.array([cue[1:] for cue in grams], dtype=np.int64).reshape(len(grams), -1),
        parts,
        np.array([cue.weight for cue in grams] + [cue.weight for cue in joints], dtype=np.float32),
    )


@kernel(inline="always")
def row_in_role(links: np.ndarray, row: int, role: int) -> int:
    """The row that plays `role` for `row`, or -1."""
    link, steps = (PREVIOUS if role < 0 else NEXT), abs(role)
    if role >= OTHER:
        link, steps = (OTHERS_LAST, 1) if role == OTHER else (OWN_LAST, role - OTHER)
    for _ in range(steps):
        row = links[row, link]
        if row < 0:
            break
    return row


@kernel()
def most_keys(analysis: Analysis, recipe: Recipe, rows: np.ndarray) -> int:
    """An upper bound on the number of keys that `rows` have."""
    total = len(rows) * len(recipe.joints)
    for row in rows:
        for cue in range(len(recipe.grams)):
            source = row_in_role(analysis.links, row, recipe.grams[cue, 0])
            if source >= 0:
                items = stream_of(analysis.items, analysis.starts, source, recipe.grams[cue, 1])
                total += (min(len(items), recipe.grams[cue, 4]) + 1) * (recipe.grams[cue, 5] + 1)
    return total


@kernel(nogil=True)
def cue_keys(
    analysis: Analysis, recipe: Recipe, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's cues, laid out as a CSR matrix whose columns are 64-bit keys."""
    grams, joints, weights = recipe
    links, traits = analysis.links, analysis.traits
    keys = np.empty(most_keys(analysis, recipe, rows), dtype=np.int64)
    values = np.empty(len(keys), dtype=np.float32)
    indptr = np.zeros(len(rows) + 1, dtype=np.int64)
    written = 0
    for position, row in enumerate(rows):
        for cue in range(len(grams)):
            source = row_in_role(links, row, grams[cue, 0])
            if source < 0 or (grams[cue, 6] >= 0 and traits[row, grams[cue, 6]] == 0):
                continue
            n, scaled = grams[cue, 2], grams[cue, 3]
            items = stream_of(analysis.items, analysis.starts, source, grams[cue, 1])
            length = min(len(items), grams[cue, 4])
            edge = 1 if scaled and n > 1 else 0
            count = length + 2 * edge - n + 1
            value = weights[cue] / np.sqrt(max(count, 1)) if scaled else weights[cue]
            for start in range(-edge, count - edge):
                key = mix(0, cue + 1)
                last = start + n - 1
                for at in range(start, last):
                    key = mix(key, items[at] if at >= 0 else _BOUNDARY)
                for at in range(last, max(min(last + grams[cue, 5] + 1, length), last + 1)):
                    keys[written] = mix(key, items[at] if at < length else _BOUNDARY)
                    values[written] = value
                    written += 1
        for cue in range(len(joints)):
            key, present = mix(0, -cue - 1), True
            for part in range(_MAX_PARTS):
                if present and joints[cue, part, 1] >= 0:
                    source = row_in_role(links, row, joints[cue, part, 0])
                    trait = traits[source, joints[cue, part, 1]] if source >= 0 else 0
                    key, present = mix(key, trait), trait != 0
            if present:
                keys[written], values[written] = key, weights[len(grams) + cue]
                written += 1
        indptr[position + 1] = written
    return indptr, keys[:written], values[:written]
