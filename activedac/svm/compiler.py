"""Compiling kernels with numba, and keeping the compiled code in the user's cache folder."""

import hashlib
import inspect
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba

from activedac.files import cache_folder


def kernel[Function: Callable[..., Any]](**options: Any) -> Callable[[Function], Function]:
    """Like `numba.njit(cache=True, **options)`, but nothing is written beside the source.

    A kernel may use functions and constants of its own package and of `svm`, and no others.
    Where the cache can't be written, each process compiles the kernels that it calls.
    """

    def decorate(function: Function) -> Function:
        folder = _writable_cache(Path(inspect.getfile(function)).parent)
        # numba reads this setting when it wraps a function. The user's own kernels keep theirs.
        config: Any = numba.config
        usual, config.CACHE_DIR = config.CACHE_DIR, str(folder or "")
        try:
            return numba.njit(cache=folder is not None, **options)(function)
        finally:
            config.CACHE_DIR = usual

    return decorate


@cache
def _writable_cache(package: Path) -> Path | None:
    """A folder named after the source, since numba misses an edit to a kernel's helper."""
    hashed = hashlib.sha256(numba.__version__.encode())
    for source in sorted({*package.glob("*.py"), *Path(__file__).parent.glob("*.py")}):
        hashed.update(source.read_bytes())
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder())
    folder = root / "kernels" / hashed.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
