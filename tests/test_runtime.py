import signal
import subprocess
import sys
import time

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from activedac.runtime import interruptible, one_thread, starting_children


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_one_thread_lasts_for_its_block():
    with one_thread(), threadpool_limits(2, user_api="blas"):
        before = blas_threads()
        with one_thread():
            assert blas_threads() == {1}
        assert blas_threads() == before


@pytest.fixture
def ctrl_c():
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, usual)


def test_ctrl_c_stays_ctrl_c_when_a_library_turns_it_into_another_error(ctrl_c):
    with pytest.raises(KeyboardInterrupt), interruptible():
        try:
            ctrl_c()
        except KeyboardInterrupt:
            raise ImportError("initialization failed") from None
    with pytest.raises(ImportError), interruptible():
        raise ImportError("a real one")


def test_ctrl_c_in_a_finalizer_is_not_lost(ctrl_c):
    class Finalized:
        def __del__(self):
            ctrl_c()

    with pytest.raises(KeyboardInterrupt), interruptible():
        Finalized()
        for _ in range(1000):
            time.sleep(0.01)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signal masks")
def test_a_child_never_gets_ctrl_c_and_its_parent_gets_it_once_the_child_has_started(ctrl_c):
    with pytest.raises(KeyboardInterrupt), starting_children():
        ctrl_c()
        code = "import signal; signal.raise_signal(signal.SIGINT)"
        child = subprocess.run([sys.executable, "-c", code], check=False)
    assert child.returncode == 0
