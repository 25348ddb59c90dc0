import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind, ttest_rel

from activedac.cli import main
from activedac.errors import UserError
from activedac.project import Project
from activedac.project.measures.intervals import GroupShares, holm
from activedac.project.measures.ratios import read_ratio
from activedac.project.quality.sample import Sample
from activedac.project.quality.shares import Shares
from activedac.readers import ReadOptions
from activedac.report.measures.page import render_measures, write_measures

SIZE, ACTS, ODD = 1200, np.array(["ask", "tell", "agree"]), "=<b>50% & $x_1$"
_rng = np.random.default_rng(0)
DIALOGUES = np.arange(SIZE) // 40
SITES = np.array([ODD, "north", ""])[DIALOGUES % 3]
TRUTH = np.where((SITES == "north") & (_rng.random(SIZE) < 0.5), 0, _rng.integers(3, size=SIZE))
# A third of the texts say nothing of their act, so the model pulls the sites together.
_WORDS = np.where(_rng.random(SIZE) < 0.33, "well", np.array(["why", "so", "yes"])[TRUTH])
DATA = pd.DataFrame(
    {
        "dialogue": DIALOGUES,
        "speaker": np.tile(["a", "b"], SIZE // 2),
        "text": _WORDS,
        "site": SITES,
        "note": [f"a note on turn {n}" for n in range(SIZE)],
        "batch": np.arange(SIZE) // 4,
    }
)
TRUE_SHARES = pd.crosstab(np.where(SITES == "", "(empty)", SITES), ACTS[TRUTH], normalize="index")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    path = tmp_path_factory.mktemp("measures") / "calls.project"
    with Project.create(path, DATA, list(ACTS), audit=1, audit_by=["site"]) as project:
        items = project.next_items(240)
        with project.transaction():
            for item in items:
                project.answer(item, ACTS[TRUTH[item.row]])
        yield project


@pytest.fixture(scope="module")
def measures(project):
    return project.measure(compare="site", ratio="ask/tell+agree")


def test_shares_differences_and_ratios_are_near_the_truth(measures):
    shares = measures.shares.set_index(["site", "act"])
    truth = TRUE_SHARES.stack()[shares.index]
    # One sample may miss; quality/test_shares.py counts how often.
    assert ((shares["share"] - truth).abs() < shares["high"] - shares["low"]).all()
    assert shares["count"].sum() == pytest.approx(SIZE) and set(shares["drawn"]) == {80}
    for line in measures.contrasts.itertuples():
        first, second = (shares["share"][group, line.act] for group in (line.first, line.second))
        assert line.difference == pytest.approx(first - second)
        assert line.general_low < line.low < line.difference < line.high < line.general_high
    clear = measures.contrasts.query("p < 0.05 and act == 'ask'")
    assert len(clear) == 2 and (clear[["first", "second"]] == "north").any(axis=1).all()
    ratios = measures.ratios.set_index("site")
    truth = (TRUE_SHARES["ask"] / (1 - TRUE_SHARES["ask"]))[ratios.index]
    assert ((ratios["value"] - truth).abs() < ratios["high"] - ratios["low"]).all()
    assert (ratios["high"] < 2.5 * ratios["low"]).all()


def test_a_dialogue_with_few_draws_is_marked_and_has_no_claim_in_general(measures):
    few = measures.dialogues.query("drawn < 10")
    assert set(few["basis"]) == {"model"} and few["general_low"].isna().all()
    assert (few["high"] - few["low"]).min() > 0.7


def test_there_is_an_accuracy_even_if_every_answer_was_drawn(measures):
    assert measures.accuracy()["act"] == pytest.approx(0.81, abs=0.08)


def test_a_narrower_interval_needs_more_answers(measures):
    assert 0 == measures.answers_needed(0.5) < measures.answers_needed(0.1) < SIZE - 240


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"by": "year"}, "no column 'year'.*'site'"),
        ({"compare": "note"}, "free text"),
        ({"by": "text"}, "free text"),
        ({"compare": "batch"}, "300 values"),
        ({"ratio": "ask/reflect"}, "'reflect'.*'tell'"),
        ({"ratio": "ask"}, "no slash"),
    ],
)
def test_a_bad_question_names_its_cause(project, asked, said):
    with pytest.raises(UserError, match=said):
        project.measure(**asked)


def test_without_a_sample_only_a_fully_labelled_project_is_measured(tmp_path):
    acts = np.where(TRUTH == 0, "ask+tell", ACTS[TRUTH])
    options = ReadOptions(multi_label=True)
    with Project.create(tmp_path / "p", DATA[:120].assign(act=acts[:120]), options=options) as own:
        tell = own.measure().shares.set_index("act").loc["tell"]
        assert tell["low"] == tell["high"] == pytest.approx(np.mean(TRUTH[:120] < 2))
        own.add(DATA[120:160])
        with pytest.raises(UserError, match="no answered random sample"):
            own.measure()


def test_the_files_keep_group_names_as_text(measures, tmp_path):
    write_measures(measures, tmp_path, "activedac measure", ["Done."])
    assert list(pd.read_csv(tmp_path / "shares.csv"))[:7] == [
        *("site", "dimension", "act", "share", "low", "high", "count")
    ]
    assert f"'{ODD}" in set(pd.read_csv(tmp_path / "contrasts.csv")["first"])
    assert r"50\% \& \$x\_1\$" in (tmp_path / "contrasts.tex").read_text()
    assert "$x_1$" in (tmp_path / "shares.svg").read_text()
    page = (tmp_path / "report.html").read_text()
    assert "<b>" not in page and "&lt;b&gt;" in page and "240 were drawn at random" in page


def test_the_page_gets_the_report_as_one_text(project):
    assert project.group_columns() == ["speaker", "dialogue", "site"]
    assert "mostly the model" in render_measures(project.measure(by="dialogue"))


@pytest.mark.parametrize(
    ("groups", "test"), [(DIALOGUES % 2, ttest_ind), (np.arange(SIZE) % 2, ttest_rel)]
)
def test_with_every_label_the_general_p_is_a_t_test_of_dialogues(groups, test):
    targets, none = np.eye(3)[TRUTH], np.zeros(SIZE)
    shares = Shares(list(ACTS), targets, targets, none == 0, Sample(none > 0, none, none))
    found = GroupShares(shares, groups, 2, DIALOGUES).differences(np.array([0]), np.array([1]))
    means = pd.DataFrame(targets).groupby([groups, DIALOGUES]).mean()
    assert found["general_p"][0] == pytest.approx(test(means.loc[0], means.loc[1]).pvalue, abs=0.02)


def test_holm():
    assert holm(pd.Series([0.04, np.nan, 0.01, 0.03])).fillna(-1).tolist() == [0.06, -1, 0.03, 0.06]


def test_a_ratio_can_name_odd_acts_and_those_of_two_dimensions():
    acts = {"teacher": ["+", "yes/no", "other"], "student": ["other"]}
    assert read_ratio("yes/no/+", acts) == ([(0, 1)], [(0, 0)])
    assert read_ratio("student:other + Yes/No/+", acts) == ([(1, 0), (0, 1)], [(0, 0)])
    with pytest.raises(UserError, match="teacher:other"):
        read_ratio("other/+", acts)


def test_the_command_measures_each_dimension_among_its_own_speakers(tmp_path, capsys):
    acts, is_first = ACTS[TRUTH[:120]], DATA["speaker"][:120] == "a"
    codes = {"lead": np.where(is_first, acts, ""), "reply": np.where(is_first, "", acts)}
    DATA[:120].assign(**codes).to_csv(data := tmp_path / "calls.csv", index=False)
    path, columns = tmp_path / "p", ["--act-column", "lead", "--act-column", "reply"]
    for arguments in (
        ["init", path, "--data", data, *columns],
        ["measure", path, "--by", "speaker", "--ratio", "lead:ask/reply:tell"],
    ):
        with pytest.raises(SystemExit) as ended:
            main(list(map(str, arguments)))
        assert not ended.value.code
    assert "reply: tell" in capsys.readouterr().out
    with Project.open(path) as project:
        found = project.measure(ratio="lead:ask/reply:tell")
    assert found.shares.groupby("dimension")["count"].sum().tolist() == pytest.approx([60, 60])
    truth = np.sum(codes["lead"] == "ask") / np.sum(codes["reply"] == "tell")
    assert found.ratios[["value", "low", "high"]].to_numpy() == pytest.approx(truth)
