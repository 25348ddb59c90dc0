"""How much data is read. Anything larger is refused before it fills the memory."""

import zipfile
from pathlib import Path

from activedac.errors import UserError

MAX_BYTES = 2_000_000_000
MAX_ROWS = 5_000_000
MAX_CELLS = 200_000_000
# Real workbooks and documents unpack to 5 to 30 times their size.
MAX_EXPANSION = 200
_ALWAYS_UNPACKED_BYTES = 20_000_000


def _check(source: object, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise UserError(
            f"{source} is over the limit of {limit:,} {unit}. Split it, or take a sample."
        )


def check_bytes(source: object, size: int) -> None:
    """Refuse a file, folder or archive that is too large."""
    _check(source, size, MAX_BYTES, "bytes")


def check_shape(source: object, rows: int, columns: int = 1) -> None:
    """Refuse a table with too many rows or cells."""
    _check(source, rows, MAX_ROWS, "rows")
    _check(source, rows * columns, MAX_CELLS, "cells")


def check_archive(path: Path, archive: zipfile.ZipFile) -> None:
    """Refuse a zip bomb. `zipfile` never unpacks more than the sizes that the archive states."""
    unpacked = sum(member.file_size for member in archive.infolist())
    limit = min(MAX_BYTES, max(_ALWAYS_UNPACKED_BYTES, MAX_EXPANSION * path.stat().st_size))
    if unpacked > limit:
        raise UserError(
            f"{path} unpacks to {unpacked:,} bytes, over the limit of {limit:,} for a file of its "
            "size. Save the data as CSV or plain text."
        )


def entities_refused(path: Path) -> UserError:
    """XML entities can expand to any size, or name other files. No real transcript has them."""
    return UserError(
        f"{path} declares XML entities, which are not read. Open it in its own program and save "
        "it again."
    )
