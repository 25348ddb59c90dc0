"""Settings of the Python process that make results repeatable and commands quick."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module

from threadpoolctl import ThreadpoolController

_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS to one thread. It rounds differently with more, which would change results."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


@cache
def _thread_pools() -> ThreadpoolController:
    """Finding the libraries is slow, so it is done once, when NumPy's and SciPy's are loaded."""
    import_module("scipy.linalg")
    return ThreadpoolController()


def collect_garbage_seldom() -> None:
    """For our own processes. Imports and rows make many objects, and hardly any are garbage."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
