"""A zip of one JSON header and numeric arrays, read without trusting what it declares."""

import json
import math
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from activedac.files import atomic_path

HEADER = "model.json"
_MOST_HEADER_BYTES = 10_000_000
_MOST_ENTRIES = 1000


def write_archive(path: Path, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    """Write the file whole or not at all. The same content always makes the same bytes."""
    with atomic_path(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        text = json.dumps(header, indent=1, default=lambda number: number.item())
        archive.writestr(zipfile.ZipInfo(HEADER), text)
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as file:
                np.lib.format.write_array(file, np.ascontiguousarray(array), allow_pickle=False)


def read_header(archive: zipfile.ZipFile) -> dict[str, Any]:
    """The header, which is empty if the archive has none. Raises ValueError on damage."""
    if HEADER not in archive.namelist():
        return {}
    with _open(archive, archive.getinfo(HEADER)) as file:
        return json.loads(file.read(_MOST_HEADER_BYTES))


def read_arrays(archive: zipfile.ZipFile, most_bytes: int) -> dict[str, np.ndarray]:
    """Every array by name. Raises ValueError on damage, or if they exceed `most_bytes`."""
    entries = [entry for entry in archive.infolist() if entry.filename.endswith(".npy")]
    unpacked = sum(entry.file_size for entry in entries)
    if unpacked > most_bytes:
        raise ValueError(f"it would unpack to {unpacked / 1e6:,.0f} MB, far beyond its size")
    if len(entries) > _MOST_ENTRIES:
        raise ValueError(f"it has {len(entries):,} arrays")
    return {e.filename.removesuffix(".npy"): _read_array(archive, e, unpacked) for e in entries}


def _open(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Any:
    # With other methods, zipfile unpacks whatever there is, however little is asked for.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{entry.filename} is compressed in an unusual way")
    return archive.open(entry)


def _read_array(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, longest: int) -> np.ndarray:
    with _open(archive, entry) as file:
        if np.lib.format.read_magic(file) != (1, 0):
            raise ValueError(f"{entry.filename} is malformed")
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        declared = math.prod(shape) * dtype.itemsize
        if declared != entry.file_size - file.tell() or max(shape, default=0) > longest:
            raise ValueError(f"{entry.filename} is not of the size that it declares")
        file.seek(0)
        array = np.lib.format.read_array(file, allow_pickle=False)
    if array.dtype.kind not in "iuf" or np.isnan(array).any():
        raise ValueError(f"{entry.filename} is malformed")
    return np.ascontiguousarray(array)
