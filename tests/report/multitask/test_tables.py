import re

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from activedac.report.multitask import tables
from activedac.studies.metrics import to_cells
from activedac.studies.multitask.results import MultitaskResults

METHODS = ["single", "uniform", "bandit"]


def made_up(rng, trials):
    skills = {method: rng.integers(5, 25, 2) for method in [*METHODS, "svm"]}

    def model(method):
        counts = np.diag(skills[method]) + rng.integers(3, 8, (2, 2))
        untrained = {"inputs": "all", "choices": [], "validation_scores": []}
        return untrained | {"method": method, "confusion": to_cells(counts)}

    manifest = {"settings": {"methods": METHODS, "trials": trials}, "data": {"acts": ["a", "b"]}}
    results = [{"models": list(map(model, skills))} for _ in range(trials)]
    return MultitaskResults.of_trials(manifest, results)


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(2, 6))
def test_the_verdict_names_exactly_the_significant_cells(seed, trials):
    results = made_up(np.random.default_rng(seed), trials)
    table, lines = tables.significance_table(results), tables.verdict(results).split("\n")
    for line, column in zip(lines[1:], ["Welch's p", "Paired p"], strict=True):
        clear = table[table[column].str.lstrip("< ").astype(float) < 0.05]
        shown = {
            ("above" if gap[0] == "+" else "below", pair.split()[-1], score)
            for pair, score, gap in clear.iloc[:, :3].values
        }
        said = re.findall(r"(above|below) (\w+) in ([^;.]*)", line)
        assert shown == {(*gap, score) for *gap, scores in said for score in scores.split(" and ")}
        assert ("no gap is significant" in line) == clear.empty


def test_minority_acts_are_the_rarest_in_the_data_even_if_never_tested(rng):
    results = made_up(rng, 2)
    results.data["act_counts"] = {"a": 900, "b": 5, "c": 2, "d": 400}
    table = tables.minority_table(results)
    assert table["Act"].tolist() == ["c", "b"]
    assert [cell == "not tested" for cell in table["bandit"]] == [True, False]
