import os
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

import activedac
from activedac import UserError
from activedac.studies import workers

ENDLESS = """
import os, pathlib, time
import activedac

def endless(query):
    pathlib.Path(f"{os.getpid()}.worker").touch()
    time.sleep(600)

if __name__ == "__main__":
    activedac.compare("demo", strategy=endless, max_folds=2, jobs=2)
"""


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(
    "arguments",
    ["mine.py", "-m activedac run demo --strategy mine:endless --max-folds 2 --jobs 2"],
    ids=["compare", "run"],
)
def test_sigterm_leaves_no_worker_behind(arguments, tmp_path):
    (tmp_path / "mine.py").write_text(ENDLESS)
    command = [sys.executable, *arguments.split()]
    with psutil.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as parent:
        try:
            wait_until(lambda: any(tmp_path.glob("*.worker")))
            children = parent.children(recursive=True)
        finally:
            parent.terminate()
        assert len(children) >= 2
        try:
            wait_until(lambda: all(map(has_ended, children)))
        finally:
            for child in (child for child in children if not has_ended(child)):
                child.kill()
        assert b"Traceback" not in parent.stderr.read()


def test_a_killed_worker_gets_a_short_message():
    def fatal(query):
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

    with pytest.raises(UserError, match="worker process was killed"):
        activedac.compare("demo", strategy=fatal, max_folds=2, jobs=2)


def test_no_more_processes_start_than_fit_in_memory_or_pay_off(monkeypatch):
    monkeypatch.setattr(workers, "cpu_count", lambda: 16)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=8 * 10**9))
    large, small = (SimpleNamespace(work=work, worker_bytes=2 * 10**9) for work in (10**6, 10))
    assert workers.process_count(large, 30, None) == 3
    assert workers.process_count(small, 30, None) == 1
    assert workers.process_count(large, 30, 8) == 8
