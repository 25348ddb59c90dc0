"""Writing files: never half of one, never over someone's work, and never too widely readable."""

import hashlib
import os
import stat
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

import platformdirs

from activedac.errors import UserError

_source: ContextVar[os.stat_result | None] = ContextVar("source", default=None)


def cache_folder() -> Path:
    """The user's folder for things that can be made again. It may not exist or be writable."""
    return platformdirs.user_cache_path("activedac")


def private_cache(name: str) -> Path:
    """Make a folder in the cache that only its owner can open, for what reveals users' text."""
    folder = cache_folder() / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    return folder


@contextmanager
def as_private_as(source: Path | os.stat_result) -> Iterator[None]:
    """Keep the files that this block writes from everyone who can't read `source`."""
    with _source.set(source.stat() if isinstance(source, Path) else source):
        yield


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield an empty temporary file with the same suffix. It replaces `path` if the block succeeds.

    It has the permissions of the file that it replaces, less those that `as_private_as` withholds.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{uuid.uuid4().hex[:8]}{path.suffix}")
    try:
        mode = _create(partial, path.stat() if path.exists() else None)
        yield partial
        with suppress(OSError):  # Some file systems have no permissions.
            partial.chmod(mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _create(partial: Path, replaced: os.stat_result | None) -> int:
    """Make an empty file that we can write to, and return the mode that it should end with."""
    source, mode = _source.get(), stat.S_IMODE(replaced.st_mode) if replaced else 0o666
    for may_read, rights in ((stat.S_IRGRP, stat.S_IRWXG), (stat.S_IROTH, stat.S_IRWXO)):
        if source and not source.st_mode & may_read:
            mode &= ~rights
    partial.touch(mode | 0o600, exist_ok=False)
    created = partial.stat()
    mode = mode if replaced else stat.S_IMODE(created.st_mode)  # which obeys the umask
    # A group's rights must not pass to another group.
    original = source if source and not source.st_mode & stat.S_IROTH else replaced
    if original and original.st_gid != created.st_gid:
        try:
            os.chown(partial, -1, original.st_gid)
        except OSError:
            mode &= ~stat.S_IRWXG
            partial.chmod(mode | 0o600)
    return mode


def is_project(path: str | Path) -> bool:
    """Whether this is an SQLite file. Opening it tells whether it is a sound project."""
    path = Path(path).expanduser()
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def check_output(
    path: Path, writer: str, force: bool = False, inputs: Iterable[str | Path | None] = ()
) -> None:
    """Refuse to write a file where that would fail, or would destroy someone's work.

    An existing file may be replaced only if it is empty, or is exactly what `writer` wrote there.
    `force` lifts that rule, but never for a project or for one of the `inputs`.
    """
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UserError(f"Can't write {path}: {folder} is no writable folder. Choose another.")
    if not path.exists():
        return
    sources = (Path(source).expanduser() for source in inputs if source)
    if any(source.exists() and path.samefile(source) for source in sources):
        raise UserError(f"{path} is this command's input. Write to another file.")
    if is_project(path):
        raise UserError(f"{path} is a project, whose labels would be lost. Write to another file.")
    if not force and path.stat().st_size and not is_written_by(path, writer):
        raise UserError(
            f"{path} exists, and may hold work that this command did not write.\n"
            "Choose another name, or replace it with `force=True`."
        )


@contextmanager
def output(path: Path, writer: str, force: bool = False) -> Iterator[Path]:
    """`atomic_path` under the rule of `check_output`. The same `writer` may replace it later."""
    check_output(path, writer, force)
    with atomic_path(path) as partial:
        yield partial
        check_output(path, writer, force)  # Someone may have saved the file meanwhile.
        signature = _signature(partial, writer)
    _keep_signature(path, signature)


@contextmanager
def outputs(paths: Iterable[Path], writer: str, force: bool = False) -> Iterator[list[Path]]:
    """`output` for several files. If one is refused at the start, none is written."""
    with ExitStack() as stack:
        yield [stack.enter_context(output(path, writer, force)) for path in paths]


def mark_written(path: Path, writer: str) -> None:
    """Let `writer` replace the file as it is now, because all that it holds is kept elsewhere."""
    _keep_signature(path, _signature(path, writer))


def is_written_by(path: Path, writer: str) -> bool:
    """Whether `writer` wrote this file, and nobody has changed it since."""
    try:
        return _signature_path(path).read_bytes() == _signature(path, writer)
    except OSError:
        return False


def _signature(path: Path, writer: str) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(writer.encode())).digest()


def _signature_path(path: Path) -> Path:
    return cache_folder() / "written" / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()


def _keep_signature(path: Path, signature: bytes) -> None:
    # Without a writable cache the file counts as the user's own, which is the safe side.
    with suppress(OSError), atomic_path(_signature_path(path)) as partial:
        partial.write_bytes(signature)
