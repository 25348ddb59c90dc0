import os
import subprocess
import sys

import pytest

HELPER = """from activedac.svm.compiler import kernel

@kernel(inline="always")
def factor():
    return {}
"""
MAIN = """from activedac.svm.compiler import kernel
from package.helper import factor

@kernel()
def times(number):
    return number * factor()
"""
SCRIPT = "from package.main import times; print(times(7), sum(times.stats.cache_hits.values()))"


@pytest.fixture
def package(tmp_path):
    (tmp_path / "package").mkdir()
    (tmp_path / "package" / "helper.py").write_text(HELPER.format(2))
    (tmp_path / "package" / "main.py").write_text(MAIN)
    return tmp_path / "package"


def answer_and_cache_hits(package, home):
    env = {**os.environ, "HOME": str(home), "XDG_CACHE_HOME": str(home)}
    env.pop("NUMBA_CACHE_DIR", None)
    command = [sys.executable, "-B", "-c", SCRIPT]
    output = subprocess.check_output(command, cwd=package.parent, env=env, text=True)
    assert {path.name for path in package.rglob("*")} == {"helper.py", "main.py"}
    return tuple(map(int, output.split()))


def test_code_is_cached_outside_the_package_until_a_helper_is_edited(package, tmp_path):
    assert answer_and_cache_hits(package, tmp_path / "home") == (14, 0)
    assert answer_and_cache_hits(package, tmp_path / "home") == (14, 1)
    (package / "helper.py").write_text(HELPER.format(3))
    assert answer_and_cache_hits(package, tmp_path / "home") == (21, 0)


def test_kernels_run_where_no_cache_can_be_written(package, tmp_path):
    (tmp_path / "file").touch()  # even root can't make a folder in a file
    assert answer_and_cache_hits(package, tmp_path / "file") == (14, 0)
