"""Where the named corpora are kept, and fetching the files that are missing."""

import os
import time
from pathlib import Path
from typing import Any

lazy import pooch
lazy import requests
lazy from rich import progress
lazy from rich.console import Console

from activedac.errors import UserError
from activedac.files import atomic_path, cache_folder
from activedac.readers.options import ReadOptions

HOST = "https://raw.githubusercontent.com"
# A folder under the data directory: its public source, at a pinned commit.
SOURCES = {
    "switchboard": "cgpotts/swda/3baa1fe49ebfa0fdb340eb6f69ee770836901cd9",
    "dihana": "eusip/MIAM/cfd51154604b900f4cbd70d4c1f6214845f7f837/dihana",
    "mrda": "NathanDuran/MRDA-Corpus/58006b32d4e36ca518e365899924cd56035466a2/mrda_data",
    "emotyda": "sahatulika15/EMOTyDA/0cfc16905597cc3a4bc7a4dc1a81a38486623669/Dataset",
    "emotyda/ratings": "eusip/SILICONE-benchmark/daef3dc14340530a71b2b02d5c4f0200b104c373/iemocap",
    "emotyda/acoustic": "bagustris/deep_mlp_ser/6a89796665948b7002613c494948fe6e4672f1ee/data",
}
HASHES = {
    name: digest
    for digest, name in map(
        str.split, Path(__file__).with_name("files.sha256").read_text("ascii").splitlines()
    )
}
CONNECT_AND_READ_SECONDS = (4, 30)
SECONDS_BEFORE_RETRIES = (0.5, 2, 4)


def data_directory(options: ReadOptions) -> Path:
    chosen = options.data_dir or os.environ.get("ACTIVEDAC_DATA")
    if chosen:
        return Path(chosen).expanduser()
    return cache_folder()


def address(name: str) -> str:
    folder = max((folder for folder in SOURCES if name.startswith(f"{folder}/")), key=len)
    host = os.environ.get("ACTIVEDAC_MIRROR") or HOST
    return f"{host.rstrip('/')}/{SOURCES[folder]}{name.removeprefix(folder)}"


def corpus_files(options: ReadOptions, *prefixes: str) -> list[Path]:
    """The published files whose names start so. Those already in place are taken as they are."""
    root = data_directory(options)
    names = sorted(name for name in HASHES if name.startswith(prefixes))
    missing = [name for name in names if not (root / name).is_file()]
    for done, name in enumerate(missing):
        try:
            _download_with_retries(name, root / name, f"{name} ({done + 1}/{len(missing)})")
        except (OSError, ValueError) as error:
            others = len(missing) - done - 1
            raise UserError(
                f"{name} is missing and could not be downloaded: {_cause(error)}.\n"
                f"Save {address(name)} as {root / name}"
                + (f" (and {others} more of the corpus's files likewise)" if others else "")
                + ", or give `data_dir` a folder that has it."
            ) from error
    return [root / name for name in names]


def _cause(error: Exception) -> str:

    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code}"
    if isinstance(error, requests.RequestException):
        return "no connection to the server"
    if isinstance(error, OSError):
        return f"the folder can't be written ({error.strerror or error})"
    return "what arrived has the wrong SHA-256 hash"


def _download_with_retries(name: str, target: Path, title: str) -> None:
    """Try again after a failed connection, a garbled file or a busy server."""

    for wait in SECONDS_BEFORE_RETRIES:
        try:
            return _download(name, target, title)
        except (requests.RequestException, ValueError) as error:
            status = getattr(getattr(error, "response", None), "status_code", 500)
            if status < 500 and status != 429:
                raise
        time.sleep(wait)
    return _download(name, target, title)


def _download(name: str, target: Path, title: str) -> None:

    columns = (*progress.Progress.get_default_columns(), progress.DownloadColumn())
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, disable=not console.is_terminal) as bars:
        bar: Any = _PoochBar(bars, f"Downloading {title}")
        downloader: Any = pooch.HTTPDownloader(progressbar=bar, timeout=CONNECT_AND_READ_SECONDS)
        # pooch's own temporary file would leave the corpus readable only by its owner.
        with atomic_path(target) as partial:
            downloader(address(name), str(partial), None)
            if pooch.file_hash(str(partial)) != HASHES[name]:
                raise ValueError("wrong hash")
    if not console.is_terminal:
        console.print(f"Downloaded {title}", markup=False)


class _PoochBar:
    """A rich progress bar behind the interface that pooch drives."""

    def __init__(self, bars: Any, title: str) -> None:
        self.total = 0
        self._bars = bars
        self._task = bars.add_task(title, total=None)

    def update(self, size: int) -> None:
        self._bars.update(self._task, advance=size, total=self.total or None)

    def reset(self) -> None:
        self._bars.update(self._task, completed=0)

    def close(self) -> None:
        self._bars.refresh()
