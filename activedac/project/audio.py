"""Where a project's recordings are.

The page serves files from there, so the path is kept with the user who gave it. A project file may
come from someone else, and has no say in it.
"""

import hashlib
import os
from pathlib import Path

import platformdirs

from activedac.errors import UserError
from activedac.files import atomic_path


def _note(identity: str) -> Path:
    name = hashlib.sha256(identity.encode()).hexdigest()
    return platformdirs.user_state_path("activedac") / "audio" / name


def checked(audio: str | Path) -> Path:
    if not (path := Path(audio).expanduser()).exists():
        raise UserError(f"There is no {path}. Give `audio` a recording, or a folder of them.")
    return path.resolve()


def remember(identity: str, audio: Path) -> None:
    with atomic_path(_note(identity)) as partial:
        partial.write_bytes(os.fsencode(audio))


def recall(identity: str) -> Path | None:
    note = _note(identity)
    return Path(os.fsdecode(note.read_bytes())) if note.is_file() else None
