"""Deciding once who has which role, so that later data can't change it."""

import re

import numpy as np
import pandas as pd

from activedac.dialogue import Utterances
from activedac.project.store import dimensions
from activedac.project.store.database import Database
lazy from activedac.features.analysis import analyse
lazy from activedac.features.speakers import UNKNOWN, SpeakerRoles

# A diariser numbers the voices of each recording as they come, so its names are no roles.
_DIARISED = re.compile(r"(speaker|spk)[ _-]?(\d+|[a-z])", re.IGNORECASE)


def keep_roles(db: Database, utterances: Utterances) -> None:
    """Store the roles that these utterances show, unless the project has its roles already."""
    if db.get("roles") is None:
        roles = SpeakerRoles.learn(utterances)
        db.set(roles=roles.to_json() if roles.count > 1 else None)


def assign_roles(db: Database, utterances: Utterances, labelled: np.ndarray | None = None) -> None:
    """Store the role behind each of a diariser's names, if a dimension depends on the speaker.

    A speaker whom a dimension names, and who has `labelled` rows, is taken at that name.
    """
    narrow = [one for one in dimensions.in_use(db) if one.speakers is not None]
    if not narrow or not any(map(_DIARISED.fullmatch, set(utterances.speaker))):
        return
    keep_roles(db, utterances)
    if (stored := db.get("roles")) is None:
        return
    roles = SpeakerRoles.from_json(stored)
    names = np.array([*pd.unique(utterances.speaker), *dimensions.speakers(db)], dtype=object)
    name_of = dict(zip(roles.named_roles(names).tolist(), names, strict=True))
    name_of.pop(UNKNOWN, None)
    speakers = list(zip(utterances.dialogue, utterances.speaker, strict=True))
    found = dict(zip(speakers, roles.assign(utterances, analyse(utterances)).tolist(), strict=True))
    for key in {speakers[at] for at in np.flatnonzero(False if labelled is None else labelled)}:
        if any(one.is_for(key[1]) for one in narrow):
            found[key] = UNKNOWN
    db.run_many(
        "INSERT OR IGNORE INTO roles VALUES (?, ?, ?)",
        ((*k, name_of.get(role, k[1])) for k, role in found.items() if _DIARISED.fullmatch(k[1])),
    )
