"""Reading a published corpus's files, whose layout is known."""

import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from activedac.errors import UserError
from activedac.readers.options import ROLES

_DAMAGE = (ValueError, EOFError, zipfile.BadZipFile, tarfile.TarError, zlib.error)


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except _DAMAGE as error:
        cause = str(error).strip().partition("\n")[0][:120]
        raise UserError(
            f"{path} is cut short, damaged or not the published file ({cause}).\n"
            "Replace it, or delete it and download it again."
        ) from error


def read_columns(source: Any, columns: Mapping[str, str], **dialect: Any) -> pd.DataFrame:
    """Those columns of a CSV file as strings, under their new names."""
    table = pd.read_csv(source, usecols=list(columns), dtype=object, na_filter=False, **dialect)
    if table.empty:
        raise ValueError("it has no rows")
    return table[list(columns)].rename(columns=columns)


def read_published(path: Path, columns: Mapping[str, str], **dialect: Any) -> pd.DataFrame:
    """As `read_columns`, for a file in which the last of `columns` is never empty."""
    with reporting_damage(path):
        table = read_columns(path, columns, **dialect)
        if (table.iloc[:, -1] == "").any():
            raise ValueError("a row is incomplete")
    return table


def join_splits(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """One table with the training files first, then the validation and the test files."""
    parts = sorted(parts, key=lambda part: ["train", "val", "test"].index(part["split"].iloc[0]))
    return pd.concat(parts, ignore_index=True)[[*ROLES, "split"]]
