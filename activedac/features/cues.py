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

# A cue's source is the utterance that it reads: an offset in the dialogue, or the last utterance by
# someone else, the speaker's own last, or the one before that.
SELF, OTHER, OWN, OWN_SECOND_LAST = 0, 1000, 1001, 1002
_MAX_PARTS = 4
_SOURCE, _TRAIT = range(2)  # the two numbers of a joint cue's part
_BOUNDARY = 1


class Grams(NamedTuple):
    """Every n-gram among the first `limit` items of a stream.

    `scaled` makes them weigh the same in a text of any length. Up to `skips` items may be skipped
    before an n-gram's last item. With `only_if`, they count only for a row that has that trait.
    """

    weight: float
    source: int
    stream: Stream
    n: int
    scaled: bool = True
    limit: int = 10_000
    skips: int = 0
    only_if: int = -1


class Joint(NamedTuple):
    """One feature from several (source, trait) parts, present when all of them are."""

    weight: float
    parts: Sequence[tuple[int, int]]


class Recipe(NamedTuple):
    """Cues as arrays, which the kernel reads and a saved model stores.

    A row of `grams` has the fields of `Grams` after the weight. A row of `joints` has the parts
    of a `Joint`, padded with -1. `weights` has those of the grams, then those of the joints.
    """

    grams: np.ndarray
    joints: np.ndarray
    weights: np.ndarray

    def checked(self) -> Recipe:
        """Compiled code checks no bounds, so a recipe from a file is checked here."""
        grams, joints, weights = self
        _, stream, n, _, limit, skips, only_if = grams.T
        if not (
            grams.ndim == 2
            and joints.shape[1:] == (_MAX_PARTS, 2)
            and grams.dtype == joints.dtype == np.int64
            and weights.shape == (len(grams) + len(joints),)
            and np.isin(stream, list(Stream)).all()
            and ((n > 0) & (limit > 0) & (skips >= 0) & (only_if <= max(Trait))).all()
            and (joints[..., _TRAIT] <= max(Trait)).all()
        ):
            raise ValueError("the recipe of cues is malformed")
        return self


def compile_recipe(cues: Sequence[Grams | Joint]) -> Recipe:
    """Lay cues out as arrays. A cue's place among those of its kind goes into its keys."""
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
def source_row(links: np.ndarray, row: int, source: int) -> int:
    """The row that `source` stands for, seen from `row`, or -1."""
    link, steps = (PREVIOUS if source < 0 else NEXT), abs(source)
    if source >= OTHER:
        link, steps = (OTHERS_LAST, 1) if source == OTHER else (OWN_LAST, source - OTHER)
    for _ in range(steps):
        row = links[row, link]
        if row < 0:
            break
    return row


@kernel()
def source_rows(links: np.ndarray, rows: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """`source_row` for each of `rows` by each of `sources`."""
    found = np.empty((len(rows), len(sources)), dtype=np.int64)
    for position, row in enumerate(rows):
        for column, source in enumerate(sources):
            found[position, column] = source_row(links, row, source)
    return found


@kernel()
def most_keys(analysis: Analysis, recipe: Recipe, rows: np.ndarray) -> int:
    """An upper bound on the number of keys that `rows` have."""
    total = len(rows) * len(recipe.joints)
    for row in rows:
        for cue in range(len(recipe.grams)):
            source, stream, _, _, limit, skips, _ = recipe.grams[cue]
            read = source_row(analysis.links, row, source)
            if read >= 0:
                items = stream_of(analysis.items, analysis.starts, read, stream)
                total += (min(len(items), limit) + 1) * (skips + 1)
    return total


@kernel(nogil=True)
def cue_keys(
    analysis: Analysis, recipe: Recipe, rows: np.ndarray, origins: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's cues, laid out as a CSR matrix whose columns are 64-bit keys.

    `origins`, if given, gets a row for each key: the cue's place in `recipe.weights` and, for an
    n-gram, the places of its first and last items.
    """
    grams, joints, weights = recipe
    links, traits = analysis.links, analysis.traits
    keys = np.empty(most_keys(analysis, recipe, rows), dtype=np.int64)
    values = np.empty(len(keys), dtype=np.float32)
    indptr = np.zeros(len(rows) + 1, dtype=np.int64)
    written = 0
    for position, row in enumerate(rows):
        for cue in range(len(grams)):
            source, stream, n, scaled, limit, skips, only_if = grams[cue]
            read = source_row(links, row, source)
            if read < 0 or (only_if >= 0 and traits[row, only_if] == 0):
                continue
            items = stream_of(analysis.items, analysis.starts, read, stream)
            length = min(len(items), limit)
            edge = 1 if scaled and n > 1 else 0
            count = length + 2 * edge - n + 1
            value = weights[cue] / np.sqrt(max(count, 1)) if scaled else weights[cue]
            for start in range(-edge, count - edge):
                key = mix(0, cue + 1)
                last = start + n - 1
                for at in range(start, last):
                    key = mix(key, items[at] if at >= 0 else _BOUNDARY)
                for at in range(last, max(min(last + skips + 1, length), last + 1)):
                    keys[written] = mix(key, items[at] if at < length else _BOUNDARY)
                    values[written] = value
                    if origins is not None:
                        origins[written] = cue, start, at
                    written += 1
        for cue in range(len(joints)):
            key, present = mix(0, -cue - 1), True
            for part in range(_MAX_PARTS):
                if present and joints[cue, part, _TRAIT] >= 0:
                    read = source_row(links, row, joints[cue, part, _SOURCE])
                    trait = traits[read, joints[cue, part, _TRAIT]] if read >= 0 else 0
                    key, present = mix(key, trait), trait != 0
            if present:
                keys[written], values[written] = key, weights[len(grams) + cue]
                if origins is not None:
                    origins[written] = len(grams) + cue, 0, 0
                written += 1
        indptr[position + 1] = written
    return indptr, keys[:written], values[:written]
