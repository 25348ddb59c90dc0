"""Finding the recording of a dialogue, and an utterance's times in it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from activedac.errors import UserError
from activedac.readers.column_names import column_key
from activedac.readers.times import seconds
from activedac.wording import listed

# Of one recording in several formats, the first of these is played.
MEDIA_TYPES = {
    ".wav": "audio/wav",
    ".flac": "audio/flac",
    ".m4a": "audio/mp4",
    ".ogg": "audio/ogg",
    ".oga": "audio/ogg",
    ".opus": "audio/ogg",
    ".mp3": "audio/mpeg",
    ".aac": "audio/aac",
    ".mp4": "video/mp4",
    ".m4v": "video/mp4",
    ".webm": "video/webm",
    ".mov": "video/quicktime",
    ".mkv": "video/x-matroska",
}
_TIME_COLUMNS = {
    "start": re.compile(r"(?:start|begin|onset|timestamp)(?:time)?(?:s|secs?|seconds|(ms))?"),
    "end": re.compile(r"(?:end|stop)(?:time)?(?:s|secs?|seconds|(ms))?"),
}


class Recordings:
    """The audio and video files at a path.

    Names from the data or from a request are only looked up in a list of those files, and never
    joined to a path. A link that leads out of the folder is not listed.
    """

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self._paths: dict[str, Path] = {}
        self._names_by_stem: dict[str, list[str]] = {}

    def path(self, name: str) -> Path | None:
        """The file that `find` gave this name, if it is still there."""
        path = self._paths.get(name)
        return path if path and self._may_serve(path) else None

    def find(self, titles: Sequence[str], dialogues: Collection[str]) -> str:
        """The name of the recording that has the first of a dialogue's possible titles.

        A file given on its own serves all the project's `dialogues`, unless it has the name of one.
        """
        name = self._first_with(titles)
        if not (name and self.path(name)):
            self._list_files()  # Recordings may come and go while people label.
            name = self._first_with(titles)
        if name:
            return name
        if not self._paths:
            raise UserError(f"{self._root.name} is missing, or holds no audio or video file.")
        if self._root.is_file() and not any(self._first_with(titles_of(d)) for d in dialogues):
            return self._root.name
        raise UserError(f"No recording is named after the dialogue “{titles[0]}”.")

    def _may_serve(self, path: Path) -> bool:
        target = path.resolve()
        is_media = path.suffix.lower() in MEDIA_TYPES and target.suffix.lower() in MEDIA_TYPES
        return is_media and target.is_relative_to(self._root) and target.is_file()

    def _list_files(self) -> None:
        is_file = self._root.is_file()
        folder = self._root.parent if is_file else self._root
        found = filter(self._may_serve, [self._root] if is_file else self._root.rglob("*"))
        paths, names_by_stem = {}, defaultdict(list)
        for path in sorted(found, key=lambda path: list(MEDIA_TYPES).index(path.suffix.lower())):
            name = path.relative_to(folder).as_posix()
            paths[name] = path
            names_by_stem[_parts(name)[-1]].append(name)
        self._paths, self._names_by_stem = paths, names_by_stem

    def _first_with(self, titles: Sequence[str]) -> str | None:
        for wanted in map(_parts, titles):
            # Folders count as far as both names give them.
            alike: dict[tuple[str, ...], str] = {}
            for name in self._names_by_stem.get(wanted[-1], []):
                if all(a == b for a, b in zip(wanted[::-1], _parts(name)[::-1], strict=False)):
                    alike.setdefault(_parts(name), name)
            if wanted not in alike and len(alike) > 1:
                names = listed(sorted(alike.values()))
                raise UserError(f"The recording could be any of {names}. Rename all but one.")
            if alike:
                return alike.get(wanted) or alike.popitem()[1]
        return None


def titles_of(dialogue: str, speaker: str = "", file: str = "") -> list[str]:
    """What a recording may be named after: the dialogue, a speaker's track, or the transcript."""
    return [dialogue, f"{dialogue}_{speaker}", *_without_endings(file or dialogue)]


def time_in(cells: Mapping[str, str], edge: str) -> float | None:
    """The seconds from a recording's beginning to the "start" or "end" of a row."""
    for column in sorted(cells, key=lambda column: not column_key(column).startswith(edge)):
        if unit := _TIME_COLUMNS[edge].fullmatch(column_key(column)):
            cell = str(cells[column]).strip()
            if number := re.fullmatch(r"(\d{1,9}(?:[.,]\d*)?) ?s?", cell):
                return float(number[1].replace(",", ".")) / (1000 if unit[1] else 1)
            return seconds(cell) if cell[-1:].isdigit() else None  # AM or PM is a time of day.
    return None


def _without_endings(file: str) -> Iterator[str]:
    """`call.en` and then `call`, for `call.en.vtt`."""
    while ending := re.search(r"(?<=[^/])\.[A-Za-z]\w*$", file):
        yield (file := file[: ending.start()])


def _parts(name: str) -> tuple[str, ...]:
    """The folders and the stem, as they are compared."""
    plain = unicodedata.normalize("NFC", name).casefold().replace("\\", "/")
    ending = PurePosixPath(plain).suffix
    return tuple(plain.removesuffix(ending if ending in MEDIA_TYPES else "").split("/"))
