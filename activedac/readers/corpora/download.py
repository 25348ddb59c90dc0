"""Where the named corpora are kept, and fetching the files that are missing."""

import os
import sys
from pathlib import Path

lazy import pooch
lazy import requests

from activedac.errors import UserError
from activedac.files import cache_folder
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
RETRIES = 3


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
            _download(name, root / name)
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


def _download(name: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    downloader = pooch.HTTPDownloader(
        progressbar=sys.stderr.isatty(), timeout=CONNECT_AND_READ_SECONDS
    )
    folder = pooch.create(
        path=target.parent,
        base_url=address(name).removesuffix(target.name),
        registry={target.name: HASHES[name]},
        retry_if_failed=RETRIES,
    )
    folder.fetch(target.name, downloader=downloader)
    # pooch leaves the file readable only by its owner, though a team may share the folder.
    target.chmod(target.parent.stat().st_mode & 0o666)
