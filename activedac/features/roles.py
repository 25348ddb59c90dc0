"""The block that says which role speaks, so that the same words can mean different acts."""

import numpy as np
from scipy.linalg import helmert
from scipy.special import softmax

from activedac.dialogue import Utterances
from activedac.features.analysis import OTHERS_LAST, Analysis, analyse, sample_stretches
from activedac.features.block import Arrays, Block, Transform
from activedac.features.cues import source_rows
from activedac.features.embedding import Embedding
from activedac.features.phrases import quoted
from activedac.features.speakers import find_roles, speaker_key, speaker_keys

_UNKNOWN = -1
_SAMPLE_ROWS, _STRETCH = 8000, 50
# Speakers who have no role form a group of their own if they say this share of the utterances.
_OTHERS_SHARE = 0.1
# In a pool this large, roles whose talk is this hard to tell apart are only labels like A and B,
# and not worth their time.
_LARGE_POOL, _LEAST_VARIANCE_EXPLAINED = 50_000, 0.03
_CHECKED_ROWS, _FEWEST_CHECKED, _SWAPPED_CORRELATION = 2000, 100, -0.4
_OWN_WEIGHT, _NEIGHBOUR_WEIGHT, _PRODUCT_WEIGHT = 0.45, 0.15, 0.8


class Roles(Block):
    """The speaker's role, the neighbours' roles, and the role's product with the embedding.

    A role is coded as a corner of a regular simplex, which for two roles is 1 or -1. Where a name
    is not known, the role is estimated from the embedding by linear discriminant analysis.

    Parameters
    ----------
    embedding : Embedding
        A block that comes earlier in the list, and so is fitted first.
    before, after : int
        How many neighbours on each side are covered.
    """

    name = "roles"
    builds_on = (Embedding.name,)
    has_fixed_phrases = False

    def __init__(self, embedding: Embedding, before: int, after: int) -> None:
        self.embedding, self.before = embedding, before
        self.offsets = np.array([*range(-before, 0), *range(1, after + 1)], dtype=np.int64)

    def fit(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> None:
        keys = speaker_keys(utterances.speaker[rows])
        self._set_roles(find_roles(keys, analysis.dialogues[rows]), np.zeros((0, 0)))
        if not len(self.keys):
            return
        sample = utterances.take(sample_stretches(rows, _SAMPLE_ROWS, _STRETCH))
        sample = sample.take(np.flatnonzero(speaker_keys(sample.speaker)))
        groups = self._known_roles(sample.speaker)
        has_others = np.mean(groups == _UNKNOWN) >= _OTHERS_SHARE if len(groups) else False
        members = np.eye(len(self.keys) + 1)[groups][:, : len(self.keys) + has_others]
        if members.shape[1] < 2 or not members.any():
            return
        vectors = self._embedded(sample)
        if len(rows) < _LARGE_POOL or _talk_differently(vectors, members):
            self._set_roles(self.keys, _discriminant(vectors, members))

    def _embedded(self, sample: Utterances) -> np.ndarray:
        everything = np.arange(len(sample))
        return np.asarray(self.embedding.prepare(sample, analyse(sample), everything)(everything))

    def _set_roles(self, keys: np.ndarray, discriminant: np.ndarray) -> None:
        self.keys, self.discriminant = keys, discriminant
        self._numbers = {key: number for number, key in enumerate(keys.tolist())}
        count = max(discriminant.shape[1], 1)
        self._codes = helmert(count).T * np.sqrt(count / max(count - 1, 1))

    @property
    def width(self) -> int:
        return self._codes.shape[1] * (1 + len(self.offsets) + self.embedding.width)

    def prepare(
        self,
        utterances: Utterances,
        analysis: Analysis,
        rows: np.ndarray,
        embedding: Transform | None = None,
    ) -> Transform:
        embed = embedding or self.embedding.prepare(utterances, analysis, rows)
        roles = self._roles_in_context(utterances, analysis)

        def transform(chunk: np.ndarray) -> np.ndarray:
            vectors = np.asarray(embed(chunk))
            own = self._codes[roles[chunk]]
            if (unknown := roles[chunk] == _UNKNOWN).any():
                own[unknown] = _probabilities(vectors[unknown], self.discriminant) @ self._codes
            near = source_rows(analysis.links, chunk, self.offsets)
            # An unknown neighbour has this speaker's role, or else any of the other roles.
            same = analysis.speakers[near] == analysis.speakers[chunk, None]
            guessed = np.where(same, 1, -1 / own.shape[1])[..., None] * own[:, None]
            theirs = np.where(roles[near, None] == _UNKNOWN, guessed, self._codes[roles[near]])
            theirs[near < 0] = 0
            product = vectors[:, :, None] * (_PRODUCT_WEIGHT * own[:, None]).astype(np.float32)
            parts = [_OWN_WEIGHT * own[:, None], _NEIGHBOUR_WEIGHT * theirs, product]
            return np.concatenate(parts, axis=1, dtype=np.float32).reshape(len(chunk), -1)

        return transform

    def _known_roles(self, names: np.ndarray) -> np.ndarray:
        numbers = {name: self._numbers.get(speaker_key(name), _UNKNOWN) for name in set(names)}
        return np.fromiter(map(numbers.get, names), np.intp, len(names))

    def _roles_in_context(self, utterances: Utterances, analysis: Analysis) -> np.ndarray:
        """Whoever talks to a known role and has none is one of the others, if they are a group."""
        roles = self._known_roles(utterances.speaker)
        if self.before and len(self._codes) > len(self.keys):
            partner = analysis.links[:, OTHERS_LAST]
            talks_to_role = (partner >= 0) & (roles[partner] != _UNKNOWN)
            roles[(roles == _UNKNOWN) & talks_to_role] = len(self.keys)
        return roles

    def unknown_speakers(self, utterances: Utterances) -> list[str]:
        """The names whose role must be estimated from what they say, in order of appearance."""
        names = np.array(list(dict.fromkeys(utterances.speaker)), dtype=object)
        unknown = self._known_roles(names) == _UNKNOWN
        expects_others = len(self._codes) > len(self.keys)
        return [] if expects_others and not unknown.all() else names[unknown].tolist()

    def seem_swapped(self, utterances: Utterances) -> bool:
        """Whether speakers with the names of roles talk as the other roles did in training."""
        sample = utterances.take(sample_stretches(np.arange(len(utterances)), _CHECKED_ROWS))
        roles = self._known_roles(sample.speaker)
        named = roles != _UNKNOWN
        if named.sum() < _FEWEST_CHECKED or not np.ptp(roles[named]):
            return False
        by_talk = _probabilities(self._embedded(sample)[named], self.discriminant) @ self._codes
        by_talk, by_name = (v - v.mean(axis=0) for v in (by_talk, self._codes[roles[named]]))
        lengths = np.linalg.norm(by_talk) * np.linalg.norm(by_name)
        return bool(np.sum(by_talk * by_name) < _SWAPPED_CORRELATION * lengths)

    def describe(
        self, utterances: Utterances, analysis: Analysis, row: int, columns: np.ndarray
    ) -> list[str]:
        name = utterances.speaker[row].strip()
        is_role = speaker_key(name) in self._numbers
        own = f"is said by {quoted([name])}" if is_role else "the speaker's likely role"
        places = (columns // self._codes.shape[1]).tolist()
        return ["who speaks around it" if 0 < at <= len(self.offsets) else own for at in places]

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"keys": self.keys, "discriminant": self.discriminant}

    def load_arrays(self, arrays: Arrays) -> None:
        keys, discriminant = arrays["keys"], arrays["discriminant"]
        inputs, groups = discriminant.shape
        if inputs != self.embedding.width + 1 or not 0 <= groups - len(keys) <= 1 or groups > 9:
            raise ValueError("the roles are malformed")
        self._set_roles(keys, discriminant)


def _discriminant(vectors: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Weights from vectors to each group's log-odds, with the intercepts as the last row."""
    sizes = members.sum(axis=0) + 1
    means = members.T @ vectors / sizes[:, None]
    within = np.cov((vectors - members @ means).T, bias=True)
    weights = np.linalg.solve(within + 1e-3 * np.eye(len(within)), means.T)
    intercepts = np.log(sizes) - np.sum(means.T * weights, axis=0) / 2
    return np.vstack([weights, intercepts])


def _probabilities(vectors: np.ndarray, discriminant: np.ndarray) -> np.ndarray:
    return softmax(vectors @ discriminant[:-1] + discriminant[-1], axis=1)


def _talk_differently(vectors: np.ndarray, members: np.ndarray) -> bool:
    """Whether the first half of the rows teaches who speaks in the second."""
    (first, second), (known, wanted) = np.array_split(vectors, 2), np.array_split(members, 2)
    errors = wanted - _probabilities(second, _discriminant(first, known))
    return bool(np.mean(errors**2) < (1 - _LEAST_VARIANCE_EXPLAINED) * wanted.var(axis=0).mean())
