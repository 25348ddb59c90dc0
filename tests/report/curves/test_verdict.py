import re

from hypothesis import given, settings
from hypothesis import strategies as st

from activedac.report.curves import tables

STRATEGIES = st.permutations(["margin", "random", "rare", "diverse"]).flatmap(
    lambda names: st.integers(1, 3).map(lambda count: names[:count])
)
BATCH_SIZES = st.sampled_from([[10], [10, 100], [1000, 10, 100]])
LEAD = r"by (\d+\.\d\d) points \(p (?:= )?(.*?)\)"


def printed_tests(results):
    """Each gap and p that the tables show."""
    rows = [*tables.baseline_table(results)[["Gain", "p"]].values]
    rows += [*tables.leads_table(results).iloc[:, 1:].values]
    return {(gap.split()[0].lstrip("+-"), p) for gap, p in rows if p}


def is_significant(p):
    return p.startswith("<") or float(p) < 0.05


@settings(max_examples=40)
@given(STRATEGIES, BATCH_SIZES, st.sampled_from([1, 3, 6]), st.integers(0, 999), st.floats(0, 0.03))
def test_the_verdict_says_what_its_tables_show(made_up, strategies, sizes, folds, seed, effect):
    results = made_up(strategies, sizes, folds, seed, effect)
    verdict, shown, table = results.verdict, printed_tests(results), tables.baseline_table(results)
    if len(table) == 1:
        assert f"reached {tables.budget_table(results)['500'][0].split()[0]}%" in verdict
        return
    assert set(re.findall(LEAD, verdict)) <= shown
    wins = re.findall(r"(?:beat|lost to) [^;\n]*", verdict)
    significant = {test for test in shown if is_significant(test[1])}
    assert set(re.findall(LEAD, " ".join(wins))) == significant
    assert verdict.startswith("No clear winner") == (folds > 1 and not significant)
    assert ("did best" in verdict) == (folds > 1 and "may be chance" not in verdict)

    means = table.set_index("Setting")["Mean accuracy (%)"].str.split().str[0]
    named, mean = re.match(
        r"(?:.*: )?(.*) (?:did best|scored highest).* of (.*)%", verdict
    ).groups()
    assert means[named] == mean == max(means, key=float)
    assert ("Which strategy?" in verdict) == (len(strategies) > 1)
    assert ("Which batch size?" in verdict) == (len(sizes) > 1)
    for row in results.statistics.query("area_p < 0.05").itertuples():
        assert (
            f"{row.name} {'lost to' if row.area_gain > 0 else 'beat'} {row.baseline} by"
            not in verdict
        )
    if saving := re.search(r"Labels to reach (.*)%: (.*) with (.*), and (.*) with (.*)\.", verdict):
        needed = table.set_index("Setting")["Labels to target"]
        assert (needed[saving[3]], needed[saving[5]]) == (saving[2], saving[4])
        assert f"{saving[1]}%" in tables.baseline_title(results)


def test_no_strategy_leads_where_the_seed_took_all_the_labels(made_up):
    for before in ([2], [0, 2]):
        results = made_up(["margin", "random"], [10, 100], before=before, effect=0)
        results.settings["seed_size"] = 500
        assert results.verdict.startswith("Nothing was chosen")
        assert not re.search("Which (strategy|batch)", results.verdict)
        assert ("Which context?" in results.verdict) == (len(before) > 1)


def test_a_table_for_a_paper_names_its_metric_baseline_and_interval(made_up):
    results = made_up(["margin", "random"], [10])
    for table in (results.to_latex(), results.to_markdown()):
        assert re.search(
            r"Accuracy \(.?%\) on made up, over 5 folds.*t interval.*Against random", table
        )


def test_a_value_that_was_not_measured_is_not_printed(made_up):
    results = made_up(["margin"], [10, 1000])
    for trial in results.trials:
        if trial["trial"]["batch_size"] == 1000:  # as format 1 stored it
            trial["points"] = trial["points"][::4]
    assert [bool(cell) for cell in tables.budget_table(results)["200"]] == [True, False]
