import os
import shutil
from contextlib import contextmanager

import numpy as np
import pytest
from hypothesis import settings

import activedac

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def demo_corpus():
    return activedac.load_corpus("demo")


@pytest.fixture(scope="session")
def demo_matrix(demo_corpus):
    return activedac.DialogueFeatures().fit_transform(demo_corpus.utterances)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def chromium():
    """A function that opens the system's Chromium for the length of a `with` block."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        if os.environ.get("CI") == "true":
            pytest.fail("Chromium is not installed.")
        pytest.skip("Chromium is not installed.")

    @contextmanager
    def launch():
        from playwright.sync_api import sync_playwright

        quiet = ["background-networking", "component-update", "sync", "quic"]
        flags = ["--no-first-run", *(f"--disable-{feature}" for feature in quiet)]
        with sync_playwright() as playwright:
            yield playwright.chromium.launch(executable_path=path, args=flags)

    return launch
