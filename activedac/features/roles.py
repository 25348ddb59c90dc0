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
from activedac.features.speakers import UNKNOWN, SpeakerRoles

_SAMPLE_ROWS, _STRETCH = 8000, 50
# In a large pool the block takes seconds. It is left out there if the roles talk so much alike
# that they are only labels, such as Switchboard's A and B (0.04; a teacher and students have 2.1).
_LARGE_POOL, _LEAST_SEPARATION = 50_000, 0.5
_OWN_WEIGHT, _NEIGHBOUR_WEIGHT, _PRODUCT_WEIGHT = 0.45, 0.15, 0.8


class Roles(Block):
    """The speaker's role, the neighbours' roles, and the role's product with the embedding.

    `SpeakerRoles` decides who has which role. A role is coded as a corner of a regular simplex,
    which for two roles is 1 or -1. Where no speaker is named, the utterance's role is estimated
    from the embedding by linear discriminant analysis.

    Parameters
    ----------
    embedding : Embedding
        A block that comes earlier in the list, and so is fitted first.
    before, after : int
        How many neighbours on each side are covered.
    roles : SpeakerRoles, optional
        Roles that are known already. By default `fit` learns them.
    """

    name = "roles"
    builds_on = (Embedding.name,)
    has_fixed_phrases = False

    def __init__(
        self, embedding: Embedding, before: int, after: int, roles: SpeakerRoles | None = None
    ) -> None:
        self.embedding, self.before, self.given = embedding, before, roles
        self.offsets = np.array([*range(-before, 0), *range(1, after + 1)], dtype=np.int64)

    def fit(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> None:
        roles = self.given or SpeakerRoles.learn(utterances, analysis, rows)
        self._set(roles, np.zeros((0, 0)))
        if not roles.styles:
            return
        if len(rows) >= _LARGE_POOL and roles.styles.separation < _LEAST_SEPARATION:
            return
        sample = utterances.take(sample_stretches(rows, _SAMPLE_ROWS, _STRETCH))
        analysis = analyse(sample)
        groups = roles.assign(sample, analysis)
        if len(named := np.flatnonzero(groups != UNKNOWN)):
            vectors = np.asarray(self.embedding.prepare(sample, analysis, named)(named))
            self._set(roles, _discriminant(vectors, np.eye(roles.count)[groups[named]]))

    def _set(self, roles: SpeakerRoles, discriminant: np.ndarray) -> None:
        self.roles, self.discriminant = roles, discriminant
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
        roles = self._assign(utterances, analysis)

        def transform(chunk: np.ndarray) -> np.ndarray:
            vectors = np.asarray(embed(chunk))
            own = self._codes[roles[chunk]]
            if (unknown := roles[chunk] == UNKNOWN).any():
                own[unknown] = _probabilities(vectors[unknown], self.discriminant) @ self._codes
            near = source_rows(analysis.links, chunk, self.offsets)
            # An unknown neighbour has this speaker's role, or else any of the other roles.
            same = analysis.speakers[near] == analysis.speakers[chunk, None]
            guessed = np.where(same, 1, -1 / own.shape[1])[..., None] * own[:, None]
            theirs = np.where(roles[near, None] == UNKNOWN, guessed, self._codes[roles[near]])
            theirs[near < 0] = 0
            product = vectors[:, :, None] * (_PRODUCT_WEIGHT * own[:, None]).astype(np.float32)
            parts = [_OWN_WEIGHT * own[:, None], _NEIGHBOUR_WEIGHT * theirs, product]
            return np.concatenate(parts, axis=1, dtype=np.float32).reshape(len(chunk), -1)

        return transform

    def _assign(self, utterances: Utterances, analysis: Analysis) -> np.ndarray:
        if self.roles.styles:
            return self.roles.assign(utterances, analysis)
        # Models of format 2 go by names. The others' role is for whoever answers a named one.
        roles = self.roles.named_roles(utterances.speaker)
        if self.before and self.roles.count > len(self.roles.keys):
            partner = analysis.links[:, OTHERS_LAST]
            answers_role = (partner >= 0) & (roles[partner] != UNKNOWN)
            roles[(roles == UNKNOWN) & answers_role] = len(self.roles.keys)
        return roles

    def describe(
        self, utterances: Utterances, analysis: Analysis, row: int, columns: np.ndarray
    ) -> list[str]:
        name = utterances.speaker[row].strip()
        is_role = self.roles.named_roles(utterances.speaker[[row]])[0] != UNKNOWN
        own = f"is said by {quoted([name])}" if is_role else "the speaker's likely role"
        places = (columns // self._codes.shape[1]).tolist()
        return ["who speaks around it" if 0 < at <= len(self.offsets) else own for at in places]

    def to_arrays(self) -> dict[str, np.ndarray]:
        return self.roles.to_arrays() | {"discriminant": self.discriminant}

    def load_arrays(self, arrays: Arrays) -> None:
        inputs, count = arrays["discriminant"].shape
        roles = SpeakerRoles.from_arrays({**arrays, "count": np.array([count])})
        if inputs != self.embedding.width + 1 or not 0 <= count - len(roles.keys) <= 1 or count > 9:
            raise ValueError("the roles are malformed")
        self._set(roles, arrays["discriminant"])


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
