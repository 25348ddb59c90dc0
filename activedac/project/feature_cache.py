"""A project's features, kept in the user's cache so that the next command need not build them.

Each project has one file of plain arrays. It is used only if the data, the settings and the code
are the same, and it may be deleted at any time.
"""

import hashlib
import json
import zipfile
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import numpy as np
from scipy import sparse

import activedac
from activedac.dialogue import Utterances
from activedac.features.block import under_prefix, with_prefix
from activedac.features.settings import FeatureSettings
from activedac.features.transformer import DialogueFeatures
from activedac.files import atomic_path, cache_folder
from activedac.models.settings import ModelSettings
from activedac.project.ids import file_stamp

MAX_BYTES = 5 * 2**30
Fitted = tuple[DialogueFeatures, sparse.csr_matrix]


def cache_path(identity: str) -> Path:
    return cache_folder() / "features" / f"{hashlib.sha256(identity.encode()).hexdigest()}.npz"


def fitted_features(identity: str, utterances: Utterances, settings: ModelSettings) -> Fitted:
    """Features fitted to the utterances of the project `identity`, and their matrix."""
    path, key = cache_path(identity), _key(utterances, settings)
    with suppress(OSError, KeyError, ValueError, EOFError, zipfile.BadZipFile):
        return _read(path, key, settings)
    features = settings.make_features()
    matrix = features.fit_transform(utterances)
    with suppress(OSError):  # A cache that is full or read-only only costs time.
        _write(path, key, features, matrix)
    return features, matrix


def _key(utterances: Utterances, settings: ModelSettings) -> str:
    chosen = {field.name: getattr(settings, field.name) for field in fields(FeatureSettings)}
    files = [file_stamp(name) for name in (settings.encoder, settings.start_from) if name]
    spoken = (utterances.text, utterances.dialogue, utterances.speaker)
    described = [activedac.__version__, chosen, files, [column.tolist() for column in spoken]]
    digest = hashlib.sha256(json.dumps(described).encode())
    if utterances.dense is not None:
        digest.update(np.ascontiguousarray(utterances.dense))
    package = Path(activedac.__file__).parent
    for source in sorted([*package.glob("features/**/*.py"), *package.glob("models/*.py")]):
        digest.update(source.read_bytes())
    return digest.hexdigest()


def _read(path: Path, key: str, settings: ModelSettings) -> Fitted:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        if stored["key"] != key:
            raise KeyError(key)
        features = settings.make_features().load_arrays(under_prefix("features", stored))
        data, indices, starts = (stored[name] for name in ("data", "indices", "indptr"))
    matrix = sparse.csr_matrix((data, indices, starts), shape=(len(starts) - 1, features.width))
    with suppress(OSError):
        path.touch()
    return features, matrix


def _write(path: Path, key: str, features: DialogueFeatures, matrix: sparse.csr_matrix) -> None:
    arrays = with_prefix("features", features.to_arrays())
    arrays |= {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
    room = MAX_BYTES - sum(array.nbytes for array in arrays.values())
    if room < 0:
        return
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    for other in sorted(path.parent.iterdir(), key=lambda file: -file.stat().st_mtime):
        if (room := room - other.stat().st_size) < 0:
            other.unlink()
    with atomic_path(path) as partial:
        np.savez(partial, key=key, **arrays)  # type: ignore[arg-type]
