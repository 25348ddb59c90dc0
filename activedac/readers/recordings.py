"""Files in a folder that belong to one recording."""

import re
from collections import defaultdict
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from activedac.readers.accounting import Account
from activedac.readers.column_names import column_key
from activedac.readers.formats.source import Table
from activedac.readers.rows import Rows
from activedac.wording import counted, listed

# `visit1_doctor.TextGrid` is the recording `visit1` and the track `doctor`.
_TRACK = re.compile(r"(?:(.*)[_./ -])?([^\W\d_][^\W_]*)\.\w+")
_SAME_LENGTH_SECONDS = 1.0


def merge_tracks(tables: dict[str, Table], account: Account) -> dict[str, Table]:
    """Merge by time the files that each hold one speaker of a recording."""
    recordings = defaultdict[str, dict[str, str]](dict)
    for name, table in tables.items():
        if table.track_seconds is not None and (match := _TRACK.fullmatch(name)):
            recordings[match[1] or ""][name] = match[2]
    merged, count = dict(tables), 0
    for recording, tracks in recordings.items():
        frames = [tables[name].frame for name in tracks]
        speakers = [frame["speaker"].iloc[0] if "speaker" in frame else "" for frame in frames]
        lengths = [tables[name].track_seconds or 0 for name in tracks]
        is_named = list(map(column_key, speakers)) == list(map(column_key, tracks.values()))
        is_as_long = bool(recording) and max(lengths) - min(lengths) <= _SAME_LENGTH_SECONDS
        if len(tracks) < 2 or not (is_named or is_as_long):
            continue
        if len(set(speakers)) < len(speakers):
            frames = [f.assign(speaker=t) for f, t in zip(frames, tracks.values(), strict=True)]
        frame = pd.concat(frames).fillna("")
        frame = frame.sort_values("start", key=lambda start: start.astype(float), kind="stable")
        for name in tracks:
            del merged[name]
        merged[recording or "1"] = Table(frame, is_conversation=True, is_in_order=True)
        count += 1
    if count:
        account.remarks.append(
            f"merged the speakers' files of {counted(count, 'recording')} by time"
        )
    return merged


def without_copies(parts: dict[str, Rows], account: Account) -> dict[str, Rows]:
    """Of files with the same name and words, such as Whisper's five formats, keep the richest."""
    by_stem = defaultdict[PurePosixPath, list[str]](list)
    for name in parts:
        by_stem[PurePosixPath(name).with_suffix("")].append(name)
    repeats = []
    for names in (names for names in by_stem.values() if len(names) > 1):
        seen = set()
        for name in sorted(names, key=lambda name: _richness(parts[name]), reverse=True):
            words = "".join("".join(parts[name].values["text"]).split())
            if words in seen:
                repeats.append(name)
            seen.add(words)
    if repeats:
        account.remarks.append(f"left out the copies in other formats {listed(sorted(repeats))}")
    return {name: part for name, part in parts.items() if name not in repeats}


def _richness(rows: Rows) -> tuple[int, bool, int]:
    return int(np.count_nonzero(rows.labels)), "speaker" in rows.columns, rows.table.shape[1]
