import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from activedac.readers import load


@pytest.fixture(scope="session")
def bench():
    """The benchmark's way of making projects and running the real command."""
    return SimpleNamespace(**runpy.run_path(Path(__file__).parents[2] / "experiments/labelling.py"))


@pytest.fixture(scope="session")
def demo():
    return load("demo")


@pytest.fixture
def project(bench, demo, tmp_path):
    return bench.unlabelled_project(tmp_path / "demo.project", demo)
