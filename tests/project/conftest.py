from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from activedac.project import Project
from activedac.readers import load


@pytest.fixture(scope="session")
def demo():
    return load("demo")


@pytest.fixture
def create(tmp_path):
    """A function that makes a project from any data. Its annotator is "a"."""
    projects = []

    def create(data, acts=None, **settings):
        path = tmp_path / f"{len(projects)}.project"
        projects.append(Project.create(path, data, acts, annotator="a", **settings))
        projects[-1]._db.run("PRAGMA synchronous = OFF")
        return projects[-1]

    yield create
    for project in projects:
        project.close()


@pytest.fixture
def demo_project(create, demo):
    """A function that makes a project of the demo, in which only `given` rows have an act."""

    def demo_project(given=0, **settings):
        corpus = replace(demo, acts=np.where(np.arange(len(demo)) < given, demo.acts, ""))
        return create(corpus, sorted(set(demo.acts)), **settings)

    return demo_project


@pytest.fixture
def calls():
    """A function that invents dialogues of five turns, with the ids `c0`, `c1` and so on."""

    def calls(numbers):
        return pd.DataFrame(
            {"dialogue": f"c{n}", "speaker": "AB"[turn % 2], "text": f"Call {n} has turn {turn}."}
            for n in numbers
            for turn in range(5)
        )

    return calls


@pytest.fixture
def project(create, calls):
    """Forty unlabelled utterances, and the acts x, y and z."""
    return create(calls(range(8)), "x,y,z")
