"""Settings of the Python process: repeatable results, quick commands and a quiet Ctrl+C."""

import atexit
import gc
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib import import_module
from typing import Any

lazy from threadpoolctl import ThreadpoolController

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


@contextmanager
def interruptible() -> Iterator[None]:
    """Make Ctrl+C, or a request to end, leave this block as a `KeyboardInterrupt`.

    Python raises it wherever the program happens to be. A library that is being imported may turn
    it into another error, and in a finalizer or callback it would be printed and then dropped.
    """
    received: list[int] = []

    def interrupt(number: int, _frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    def raise_again(dropped: Any) -> None:
        if received:
            threading.Timer(0.05, signal.raise_signal, received[-1:]).start()
        else:
            usual_hook(dropped)

    with ExitStack() as stack:
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) != signal.SIG_IGN:
                stack.callback(signal.signal, number, signal.signal(number, interrupt))
        usual_hook, sys.unraisablehook = sys.unraisablehook, raise_again
        stack.callback(setattr, sys, "unraisablehook", usual_hook)
        try:
            yield
        except Exception as error:
            if received:
                raise KeyboardInterrupt from error
            raise


@contextmanager
def starting_children() -> Iterator[None]:
    """Processes that start in this block never receive Ctrl+C, so their parent must end them.

    A terminal sends Ctrl+C to them too, even before they can set a handler. They inherit the
    blocked signal. Our own Ctrl+C waits for the block's end, so that none is left half started.
    """
    received: list[int] = []
    with ExitStack() as stack:
        stack.callback(lambda: signal.raise_signal(received[0]) if received else None)
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                usual = signal.signal(number, lambda number, _frame: received.append(number))
                stack.callback(signal.signal, number, usual)
        if sys.platform != "win32":
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield
