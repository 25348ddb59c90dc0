import os
import shutil
import signal
from contextlib import nullcontext

import numpy as np
import pytest
from hypothesis import settings
lazy from playwright.sync_api import sync_playwright

import activedac
from activedac.files import cache_folder

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Tests leave nothing in the user's cache but compiled kernels, which are slow to make."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NUMBA_CACHE_DIR", os.environ.get("NUMBA_CACHE_DIR") or str(cache_folder()))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def ctrl_c_is_heard():
    """A shell makes its background jobs ignore Ctrl+C, which some tests send."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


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
    """A function that lends the session's one Chromium to a `with` block."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        if os.environ.get("CI") == "true":
            pytest.fail("Chromium is not installed.")
        pytest.skip("Chromium is not installed.")

    quiet = ["background-networking", "component-update", "sync", "quic", "gpu"]
    flags = ["--no-first-run", *(f"--disable-{feature}" for feature in quiet)]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=flags)
        yield lambda: nullcontext(browser)
