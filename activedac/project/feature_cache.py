"""A project's features, kept in the user's cache so that the next command need not build them.

Each project has one folder of plain arrays. It is used only if the data, the settings and the code
are the same, and it may be deleted at any time.
"""

import hashlib
import json
import shutil
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from activedac.dialogue import Utterances
from activedac.features.settings import FeatureSettings
from activedac.files import atomic_path, cache_folder, private_cache
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings
from activedac.project.ids import file_stamp
lazy from activedac.features.speakers import SpeakerRoles
lazy from activedac.features.transformer import DialogueFeatures
lazy from activedac.models.building import make_features

MAX_BYTES = 5 * 2**30
_MATRIX_PARTS = ("data", "indices", "indptr")


@dataclass(frozen=True, eq=False)
class PoolFeatures:
    """The matrix of a project's utterances.

    `transformer()` gives the fitted features. It imports scikit-learn, which most work can spare.
    """

    pool: Pool
    transformer: Callable[[], DialogueFeatures]


def cache_path(identity: str) -> Path:
    return cache_folder() / "features" / hashlib.sha256(identity.encode()).hexdigest()


def pool_features(
    identity: str, utterances: Utterances, settings: ModelSettings, roles: Any = None
) -> PoolFeatures:
    """Features fitted to the utterances of the project `identity`, with its stored roles if any."""
    folder, key = cache_path(identity), _key(utterances, settings, roles)
    with suppress(OSError, KeyError, ValueError, EOFError, zipfile.BadZipFile):
        return _read(folder, key, utterances, settings)
    transformer = make_features(settings)
    transformer.set_params(roles=roles and SpeakerRoles.from_json(roles))
    matrix = transformer.fit_transform(utterances)
    features = PoolFeatures(
        Pool(matrix, transformer.block_columns, utterances), lambda: transformer
    )
    with suppress(OSError):  # A cache that is full or read-only only costs time.
        _write(folder, key, features)
    return features


@cache
def code_digest() -> str:
    """A hash of this package's source, so that an upgrade or an edit never meets old results."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


def _key(utterances: Utterances, settings: ModelSettings, roles: Any) -> str:
    chosen = {field.name: getattr(settings, field.name) for field in fields(FeatureSettings)}
    files = [file_stamp(name) for name in (settings.encoder, settings.start_from) if name]
    digest = hashlib.sha256(json.dumps([code_digest(), chosen, files, roles]).encode())
    for column in (utterances.text, utterances.dialogue, utterances.speaker):
        digest.update(np.fromiter(map(len, column), np.int64, len(column)).data)
        digest.update("".join(column).encode(errors="surrogatepass"))
    if utterances.dense is not None:
        digest.update(np.ascontiguousarray(utterances.dense).data)
    return digest.hexdigest()


def _checksums(arrays: list[np.ndarray]) -> list[int]:
    """Compiled code checks no bounds, so it must never get a damaged matrix."""
    return [int(array.view(np.uint32).sum(dtype=np.uint32)) for array in arrays]


def _read(folder: Path, key: str, utterances: Utterances, settings: ModelSettings) -> PoolFeatures:
    with (folder / f"{key}.npz").open("rb") as file, np.load(file, allow_pickle=False) as stored:
        arrays = dict(stored)
    shape, checksums, blocks = json.loads(str(arrays.pop("layout")))
    # Mapping the files, copy on write, is many times faster than reading them.
    parts = [np.asarray(np.load(folder / f"{key}.{part}.npy", "c")) for part in _MATRIX_PARTS]
    if _checksums(parts) != checksums:
        raise ValueError("the matrix is damaged")
    with suppress(OSError):
        folder.touch()
    columns = {name: slice(*ends) for name, ends in blocks.items()}
    return PoolFeatures(
        Pool(sparse.csr_array(tuple(parts), shape=shape), columns, utterances),
        cache(lambda: make_features(settings).load_arrays(arrays)),
    )


def _write(folder: Path, key: str, features: PoolFeatures) -> None:
    parts = [getattr(features.pool.matrix, part) for part in _MATRIX_PARTS]
    arrays = features.transformer().to_arrays()
    shutil.rmtree(folder, ignore_errors=True)
    if (room := MAX_BYTES - sum(array.nbytes for array in (*parts, *arrays.values()))) < 0:
        return
    private_cache(folder.parent.name)
    for other in sorted(folder.parent.glob("*/"), key=lambda path: -path.stat().st_mtime):
        if (room := room - sum(file.stat().st_size for file in other.iterdir())) < 0:
            shutil.rmtree(other, ignore_errors=True)
    for name, part in zip(_MATRIX_PARTS, parts, strict=True):
        with atomic_path(folder / f"{key}.{name}.npy") as partial:
            np.save(partial, part)
    blocks = {name: (int(at.start), int(at.stop)) for name, at in features.pool.blocks.items()}
    layout = json.dumps([features.pool.matrix.shape, _checksums(parts), blocks])
    with atomic_path(folder / f"{key}.npz") as partial:
        np.savez(partial, layout=layout, **arrays)  # type: ignore[arg-type]
