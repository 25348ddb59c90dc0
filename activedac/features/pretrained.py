"""A pretrained sentence encoder, with its vectors kept on disk so that no text is encoded twice."""

import hashlib
import sqlite3
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console
from rich.progress import track
lazy import torch
lazy import transformers
lazy from huggingface_hub import hf_hub_download, try_to_load_from_cache
lazy from sentence_transformers import SentenceTransformer
lazy from sentence_transformers.util import is_sentence_transformer_model

from activedac.errors import UserError
from activedac.files import cache_folder, private_cache

# Raise this when a text's vector changes for any reason but the encoder's own revision.
_CACHE_VERSION = 1
_TEXTS_A_STEP, _KEYS_A_QUERY = 1024, 900
_MAX_TOKENS = 128
_DEPTH = 2 / 3
_STORED_TYPE = "<f2"
# A tokenizer can't serve two threads at once.
_ENCODING = threading.Lock()


@dataclass(frozen=True)
class Encoder:
    """A model's name on the Hugging Face Hub and its commit, or a folder and a hash of it."""

    name: str
    revision: str

    @classmethod
    def find(cls, name: str) -> Encoder:
        """The folder or model that the user named. A cached model keeps its revision."""
        _check_installed()
        folder = Path(name).expanduser()
        if folder.is_dir():
            return cls(str(folder.resolve()), _folder_hash(folder))

        # As in sentence-transformers, its own models need no prefix.
        repositories = [name] if "/" in name else [f"sentence-transformers/{name}", name]
        for locate, repository in product((try_to_load_from_cache, hf_hub_download), repositories):
            with suppress(Exception):  # The hub's client and its HTTP library raise many kinds.
                if isinstance(config := locate(repository, "config.json"), str):
                    return cls(repository, Path(config).parent.name)
        raise UserError(
            f"The encoder {name!r} is no folder, and could not be fetched from the Hugging Face "
            "Hub. Check its name and your connection."
        )

    def encode(self, texts: Iterable[str]) -> None:
        """Put in the cache the vectors that it lacks, with a progress bar if they are many."""
        with _ENCODING:
            cache = _cache(self, cache_folder())
            by_key = {_key(text): text for text in texts}
            known = _select(cache, "1", list(by_key))
            missing = [text for key, text in by_key.items() if key not in known]
            missing.sort(key=lambda text: (len(text), text))  # Like lengths need little padding.
            starts: Iterable[int] = range(0, len(missing), _TEXTS_A_STEP)
            if len(missing) > _TEXTS_A_STEP:
                title = f"Encoding {len(missing):,} texts"
                starts = track(starts, title, console=Console(stderr=True))
            for start in starts:
                self._store(cache, missing[start : start + _TEXTS_A_STEP])

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        """The vector of each text, as rows of float32."""
        keys = list(map(_key, texts))
        with _ENCODING:
            found = _select(_cache(self, cache_folder()), "vector", keys)
        if missing := [text for text, key in zip(texts, keys, strict=True) if key not in found]:
            self.encode(missing)
            return self.vectors(texts)
        stored = b"".join(map(found.__getitem__, keys))
        return np.frombuffer(stored, _STORED_TYPE).reshape(len(texts), -1).astype(np.float32)

    def _store(self, cache: sqlite3.Connection, texts: list[str]) -> None:
        well_formed = [text.encode(errors="replace").decode() for text in texts]
        vectors = _model(self).encode(well_formed, batch_size=64, show_progress_bar=False)
        entries = zip(map(_key, texts), map(bytes, vectors.astype(_STORED_TYPE)), strict=True)
        try:
            with cache:
                cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", entries)
        except sqlite3.Error as error:
            raise UserError(
                f"Can't keep the encoder's vectors: {error}. Make room in {cache_folder()}."
            ) from error


@lru_cache(maxsize=4)
def _cache(encoder: Encoder, root: Path) -> sqlite3.Connection:
    """The encoder's table of vectors: in the cache folder `root`, or in memory if that fails."""

    def opened(place: Path | str) -> sqlite3.Connection:
        cache = sqlite3.connect(place, timeout=60, check_same_thread=False)
        cache.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")
        cache.execute(f"PRAGMA user_version = {_CACHE_VERSION}")  # fails on a read-only file
        return cache

    name = _key(f"{_CACHE_VERSION} {encoder.name} {encoder.revision}").hex()
    try:
        file = private_cache("encodings") / f"{name}.sqlite"  # Vectors give away their texts.
        file.touch(0o600)
        return opened(file)
    except OSError, sqlite3.Error:
        return opened(":memory:")


def _select(cache: sqlite3.Connection, column: str, keys: list[bytes]) -> dict[bytes, Any]:
    """A column by key, for those of `keys` that the cache has. Few large queries are fastest."""
    found: dict[bytes, Any] = {}
    keys = sorted(keys)
    for start in range(0, len(keys), _KEYS_A_QUERY):
        some = keys[start : start + _KEYS_A_QUERY]
        sql = f"SELECT text, {column} FROM vectors WHERE text IN ({','.join('?' * len(some))})"
        found.update(cache.execute(sql, some))
    return found


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


def _folder_hash(folder: Path) -> str:
    hashed = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.suffix in (".json", ".safetensors", ".bin", ".txt", ".model") and path.is_file():
            with path.open("rb") as file:
                hashed.update(hashlib.file_digest(file, "sha256").digest())
    return hashed.hexdigest()[:40]


def _check_installed() -> None:
    if find_spec("sentence_transformers") is None:
        raise UserError('An encoder needs an extra. Install it: pip install ".[encoder]"')


@lru_cache(maxsize=2)
def _model(encoder: Encoder) -> Any:
    _check_installed()
    is_folder = Path(encoder.name).is_absolute()
    if is_folder and _folder_hash(Path(encoder.name)) != encoder.revision:
        raise UserError(
            f"The encoder in {encoder.name} is gone, or has changed since training. "
            "Put it back, or train again."
        )
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if not is_folder and (snapshot := _snapshot(encoder)):
        with suppress(UserError):  # A download that was broken off is completed below.
            return _load(encoder, snapshot, None)
    return _load(encoder, encoder.name, None if is_folder else encoder.revision)


def _snapshot(encoder: Encoder) -> str | None:
    """The model's folder in the Hub's cache. Loading it from there makes no request."""
    config, *others = (
        try_to_load_from_cache(encoder.name, name, revision=encoder.revision)
        for name in ("config.json", "modules.json", "tokenizer_config.json")
    )
    # Without the other two a model loads, but differently. The cache knows if the Hub has none.
    return str(Path(config).parent) if isinstance(config, str) and None not in others else None


def _load(encoder: Encoder, source: str, revision: str | None) -> Any:
    try:
        # A model or project from someone else may name any encoder, so none may bring code.
        model = SentenceTransformer(source, revision=revision, trust_remote_code=False)
    except Exception as error:  # A broken model can fail anywhere in three libraries.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:150]
        raise UserError(
            f"Can't load the encoder {encoder.name}: {cause}\n"
            "Name a text encoder that needs no code of its own."
        ) from error
    if not is_sentence_transformer_model(source, revision=revision):
        _drop_last_layers(model)
    model.max_seq_length = min(model.max_seq_length or _MAX_TOKENS, _MAX_TOKENS)
    # About three times faster on processors that have it.
    return model.bfloat16() if torch.cpu.get_capabilities().get("avx512_bf16") else model


def _drop_last_layers(model: Any) -> None:
    """A language model's last layers serve its own task. Earlier ones suit acts better."""
    network = model.transformers_model
    if hasattr(getattr(network, "encoder", None), "layer"):
        layers = network.encoder.layer
        network.encoder.layer = layers[: max(round(len(layers) * _DEPTH), 1)]
