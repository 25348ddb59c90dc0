"""Whom a dimension applies to in new data, whose speakers may have other names."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from activedac.dialogue import Utterances
from activedac.features.analysis import Analysis
from activedac.features.speaker_names import speaker_keys
from activedac.features.speakers import UNKNOWN, SpeakerRoles
from activedac.models.head import Head

# A diariser numbers the speakers afresh in each recording: SPEAKER_00, Speaker A, spk1 or 2.
_NUMBERED = re.compile(r"(speaker|spkr?)[ _-]*(\d+|[a-z])|\d+", re.IGNORECASE)
# Roles stand in for names only if they agree on this share of the training rows.
_LEAST_AGREEMENT = 0.9


@dataclass(frozen=True, eq=False)
class Audience:
    """The speakers of the training data: the `speaker_key` of each name, and their `roles`."""

    keys: np.ndarray
    roles: SpeakerRoles

    def roles_with(
        self, applies: np.ndarray, utterances: Utterances, analysis: Analysis
    ) -> np.ndarray | None:
        """Which roles have the rows of the mask `applies`. None if roles don't explain it."""
        roles = self.roles.assign(utterances, analysis)
        has_it = np.bincount(roles + 1, applies - 0.5, self.roles.count + 1)[1:] > 0
        agreement = np.mean(np.append(has_it, False)[roles] == applies)
        return has_it if has_it.any() and agreement >= _LEAST_AGREEMENT else None

    def applies(
        self, heads: tuple[Head, ...], utterances: Utterances, analysis: Analysis
    ) -> list[np.ndarray]:
        """For each head, the rows that its dimension applies to.

        A name from the training data decides, unless it is a diariser's. Otherwise the speaker's
        role does. In a dialogue that names nobody, every dimension applies.
        """
        speakers, dialogues = utterances.speaker, analysis.dialogues
        places, names = pd.factorize(speakers)
        is_numbered = np.array([bool(_NUMBERED.fullmatch(name.strip())) for name in names])[places]
        by_role = is_numbered | ~np.isin(speaker_keys(names), self.keys)[places]
        roles = np.full(len(speakers), UNKNOWN)
        if by_role.any() and self.roles.count > 1:
            named = self.roles.by_name(utterances, analysis)
            by_words = is_numbered | (named == UNKNOWN)
            roles = np.where(by_words, self.roles.assign(utterances, analysis), named)
        by_role &= roles != UNKNOWN
        names_nobody = np.bincount(dialogues, speakers != "")[dialogues] == 0
        masks = [head.dimension.applies_to(speakers) | names_nobody for head in heads]
        for head, mask in zip(heads, masks, strict=True):
            if head.roles is not None:
                mask[by_role] = head.roles[roles[by_role]]
        return masks
