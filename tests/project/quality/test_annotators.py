import numpy as np
import pandas as pd
import pytest

from activedac.project.quality.annotators import annotator_table
from activedac.project.quality.status import Status


def team_answers(truth, seed, at_random, overlap=0.1):
    """Everyone slips at times, and cy also answers a share of the rows at random."""
    rng, names = np.random.default_rng(seed), ["ann", "bo", "cy"]
    wrong = {"ann": 0.03, "bo": 0.12, "cy": max(0.08, at_random)}
    for place, row in enumerate(rng.permutation(len(truth))[:900]):
        for name in rng.permutation(names)[: 1 + (place < overlap * 900)].tolist():
            slips = rng.random() < wrong[name]
            yield row, name, rng.choice(sorted(set(truth))) if slips else truth[row]


def flagged(table):
    return table.index[table["flagged"]].tolist()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("at_random", "expected"), [(0.4, ["cy"]), (0, [])])
def test_only_a_careless_annotator_is_flagged(snapshot_of, demo_corpus, seed, at_random, expected):
    snapshot = snapshot_of(team_answers(demo_corpus.acts, seed, at_random))
    assert flagged(Status(snapshot).annotators) == expected


def test_the_model_alone_can_show_it(snapshot_of, demo_corpus):
    table = Status(snapshot_of(team_answers(demo_corpus.acts, 0, 0.4, overlap=0))).annotators
    assert flagged(table) == ["cy"]
    assert table["model_agreement"].idxmin() == "cy"


def test_agreement_alone_can_show_it(snapshot_of, demo_corpus):
    answers = snapshot_of(team_answers(demo_corpus.acts, 0, 0.4, overlap=0.5)).answers
    assert flagged(annotator_table(answers, None)) == ["cy"]


@pytest.mark.parametrize(
    ("rows", "wrong_every", "expected"),
    [(1000, 15, []), (20, 5, []), (200, 5, ["cy"])],
    ids=["sure but small", "large but unsure", "large and sure"],
)
def test_a_shortfall_must_be_both_large_and_sure(snapshot_of, rows, wrong_every, expected):
    answers = [
        (row, name, "xy"[(row + (name == "cy" and row % wrong_every == 0)) % 2])
        for row in range(rows)
        for name in ("ann", "bo", "cy")
    ]
    assert flagged(annotator_table(snapshot_of(answers).answers, None)) == expected


def test_a_few_bad_answers_are_too_little_to_go_on(snapshot_of, demo_corpus):
    answers = [(row, "ann", demo_corpus.acts[row]) for row in range(300)]
    answers += [(row, "bo", demo_corpus.acts[row + 1]) for row in range(300, 310)]
    assert flagged(Status(snapshot_of(answers)).annotators) == []


def test_counts_pace_and_agreement():
    answers = pd.DataFrame(
        [
            (0, "ann", "x", "09:00:00", "page"),
            (0, "bo", "x", "09:00:01", "sheet"),
            (1, "bo", "x", "09:00:01", "sheet"),
            (2, "bo", "x", "09:00:01", "sheet"),
            (1, "ann", "y", "09:00:04", "page"),
            (2, "ann", "", "09:00:10", "page"),
            (3, "ann", "y", "13:00:00", "page"),
        ],
        columns=["row", "annotator", "act", "time", "via"],
    )
    table = annotator_table(answers.assign(time="2026-01-01T" + answers["time"] + "+00:00"), None)
    columns = ["answers", "skipped", "seconds", "shared", "agreement"]
    assert table.loc["ann", columns].tolist() == [3, 1, 5, 2, 0.5]
    assert np.isnan(table.loc["bo", "seconds"])
