from dataclasses import replace

import numpy as np
import pytest

from activedac.project import Settings, Store
from activedac.project.corpus import create
from activedac.readers import load


@pytest.fixture(scope="session")
def demo():
    return load("demo")


@pytest.fixture
def new_store(demo, tmp_path):
    """Make a project of the demo corpus, in which only the first `given` rows have an act."""
    stores = []

    def new_store(given=0, **settings):
        path = tmp_path / f"{len(stores)}.project"
        corpus = replace(demo, acts=np.where(np.arange(len(demo)) < given, demo.acts, ""))
        create(path, corpus, sorted(set(demo.acts)), Settings(**settings))
        stores.append(Store.open(path))
        stores[-1].run("PRAGMA synchronous = OFF")
        return stores[-1]

    yield new_store
    for store in stores:
        store.close()
