"""Learning curves with several dimensions, several acts and guesses."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import SGDClassifier

import activedac
from activedac import UserError
from activedac.guesses import Guesses
from activedac.scheme import Dimension, join_acts
from activedac.studies.curves.study import CurveStudy

QUICK = {"budget": 60, "seed_size": 20, "folds": 2, "max_folds": 1, "strategy": "margin"}


def with_scheme(corpus, answers):
    acts, *later = (np.array(column, dtype=object) for column in answers.values())
    return replace(corpus, dimensions=tuple(answers), acts=acts, later_acts=tuple(later))


def with_guesses(corpus, cells, source="llm"):
    cells = np.array(cells, dtype=object)
    return replace(corpus, guesses=(Guesses.of(source, corpus.dimensions[0], cells),))


@pytest.fixture(scope="module")
def plain(demo_corpus):
    corpus = demo_corpus.take(np.arange(400))
    spoken = corpus.utterances
    opener = pd.Series(spoken.speaker).groupby(spoken.dialogue).transform("first")
    speakers = np.where(spoken.speaker == opener, "host", "guest").astype(object)
    return replace(corpus, utterances=replace(spoken, speaker=speakers))


@pytest.fixture(scope="module")
def by_speaker(plain):
    """A dimension for each speaker. Both columns are full, so only `speakers` keeps them apart."""
    names = sorted(set(plain.utterances.speaker))
    return with_scheme(plain, {Dimension(n, (n,)): n + "-" + plain.acts for n in names})


@pytest.fixture(scope="module")
def several(plain):
    marks = [{"asks": "?" in t, "you": "you" in t.lower()} for t in plain.utterances.text]
    sets = [join_acts(act for act, has in row.items() if has) for row in marks]
    return with_scheme(plain, {Dimension(several=True): sets})


@pytest.fixture(scope="module")
def guessed(plain):
    """Right in four rows of five. In the fifth, the guess is an act that doesn't exist."""
    return with_guesses(plain, np.where(np.arange(len(plain)) % 5, plain.acts, "made up"))


@pytest.fixture(scope="module")
def mixed(by_speaker, several):
    first = by_speaker.dimensions[0]
    scheme = {first: by_speaker.acts, Dimension("marks", several=True): several.acts}
    corpus = with_scheme(several, scheme)
    return with_guesses(corpus, np.where(np.arange(len(corpus)) % 2, corpus.acts, ""))


def test_a_dimension_is_scored_only_where_it_applies(by_speaker, tmp_path):
    results = activedac.compare(by_speaker, out=tmp_path, **QUICK | {"max_folds": 2})
    speakers = pd.Series(by_speaker.utterances.speaker).value_counts()
    for name, one in results.dimensions.items():
        assert all(act.startswith(f"{name}-") for act in one.acts)
        counts = one.confusion(one.best)
        assert counts.shape == (len(one.acts),) * 2
        assert counts.sum() == speakers[name]
        assert f"{name}: margin reached" in results.verdict
    finals = [one.best.final()[0] for one in results.dimensions.values()]
    tested = [one.best.trials[0]["tested"] for one in results.dimensions.values()]
    assert results.best.final()[0] == pytest.approx(np.average(finals, weights=tested))
    curves = pd.read_csv(tmp_path / "curves.csv")
    assert set(curves["dimension"]) == set(speakers.index)
    assert curves["micro_f1"].equals(curves["accuracy"])
    pd.testing.assert_frame_equal(activedac.load_results(tmp_path).curves, curves)
    assert json.loads((tmp_path / "summary.json").read_text())["dimensions"].keys() == {
        *speakers.index
    }
    assert (tmp_path / "report.html").read_text().count("<h3>Confusions</h3>") == 2


def test_a_dimension_that_a_fold_cannot_test_is_left_out_of_it(plain):
    rare = np.where(plain.utterances.dialogue == plain.utterances.dialogue[0], plain.acts, "")
    corpus = with_scheme(plain, {Dimension(): plain.acts, Dimension("rare", several=True): rare})
    results = activedac.compare(corpus, **QUICK | {"max_folds": 2})
    assert results.full.groupby("dimension").size().to_dict() == {"act": 2, "rare": 1}
    assert results.dimensions["rare"].describe_folds() == "1 fold"


def test_several_acts_are_led_by_micro_f1(several, tmp_path):
    results = activedac.compare(with_guesses(several, ["you"] * 400), out=tmp_path, **QUICK)
    assert results.acts == ["asks", "you"]
    assert "dimension" not in results.curves
    assert results.full["micro_f1"][0] > 0.9 > results.guesses["micro_f1"][0]
    assert f"{100 * results.curves['micro_f1'].iloc[-1]:.1f}% micro-F1" in results.verdict
    assert results.to_markdown().count("icro-F1") > 2
    report = (tmp_path / "report.html").read_text()
    assert "<h2>Acts</h2>" in report
    assert "Confusions" not in report


def test_with_guesses_a_curve_starts_at_no_labels(plain, guessed):
    results = activedac.compare(guessed, **QUICK)
    (alone,) = results.guesses.itertuples()
    assert alone.accuracy == alone.coverage == pytest.approx(0.8, abs=0.03)
    assert results.curves["labels"][0] == results.budgets[0] == 0
    assert results.curves["accuracy"].min() >= alone.accuracy
    assert results.full["accuracy"][0] > activedac.compare(plain, **QUICK).full["accuracy"][0]
    assert "made up" not in results.acts
    assert f"llm alone, guessing {alone.coverage:.0%} of rows" in results.to_markdown()
    lines = {line.get_label(): line.get_ydata()[0] for line in results.plot().axes[0].lines}
    assert lines[f"llm alone: {100 * alone.accuracy:.1f}"] == 100 * alone.accuracy


def test_test_data_is_scored_with_its_own_guesses_or_with_none(guessed):
    pool, test = guessed.take(np.arange(300)), guessed.take(np.arange(300, 400))
    shouted = replace(test, acts=np.array([act.upper() for act in test.acts], dtype=object))
    first, second = (
        activedac.compare(pool, test=data, **QUICK)
        for data in (with_guesses(shouted, shouted.acts), replace(test, guesses=()))
    )
    assert first.curves["accuracy"][0] == first.guesses["accuracy"][0] == 1
    assert 0.9 > second.curves["accuracy"][0] > 0.4
    assert second.guesses["coverage"][0] == 0
    assert first.asked.equals(second.asked)


def test_columns_are_read_as_a_scheme_and_test_data_may_lack_the_guesses(demo_corpus):
    table = demo_corpus.table[:400].rename(columns={"act": "move"})
    table = table.assign(tone=np.where(table["text"].str.contains("!"), "loud", "calm+flat"))
    reading = {"act_column": ["move", "tone"], "multi_label": True, "guess_column": "llm"}
    pool = table[:300].assign(llm=table["move"])
    results = activedac.compare(pool, test=table[300:], **reading, **QUICK | {"budget": 20})
    assert results.dimensions["tone"].acts == ["calm", "flat", "loud"]
    (alone,) = results.guesses.itertuples()
    assert (alone.dimension, alone.source, alone.coverage) == ("move", "llm", 0)


def test_a_starting_model_with_the_same_acts_is_a_source(demo_corpus, plain, tmp_path):
    rest = demo_corpus.take(np.arange(800, len(demo_corpus)))
    activedac.DialogueActClassifier().fit(rest.utterances, rest.acts).save(tmp_path / "m")
    results = activedac.compare(plain, start_from=[None, tmp_path / "m"], **QUICK)
    assert [one.budgets[0] for one in results.series] == [20, 0]
    assert results.sources.index.tolist() == [str(tmp_path / "m")]
    assert results.series[1].at(np.array([0]))[0, 0] > 0.5


@pytest.mark.parametrize("name", ["by_speaker", "several", "guessed", "mixed"])
def test_scrambling_gold_never_asked_for_changes_no_batch(name, request, rng):
    corpus = request.getfixturevalue(name)
    asked = activedac.compare(corpus, **QUICK).asked
    hidden, scrambled = ~corpus.table.index.isin(asked["row"]), {}
    for dimension, answers in zip(corpus.dimensions, corpus.answers.values(), strict=True):
        rows = np.flatnonzero(hidden & dimension.applies_to(corpus.utterances.speaker))
        scrambled[dimension] = answers.copy()
        scrambled[dimension][rows] = answers[rng.permutation(rows)]
    assert activedac.compare(with_scheme(corpus, scrambled), **QUICK).asked.equals(asked)


def test_noise_and_own_oracles_serve_every_scheme(mixed):
    seen = set()

    def oracle(utterances, gold, rng):
        seen.update(gold)
        return [set(act.split("+")) if act in ("asks+you", "you") else act for act in gold]

    full = activedac.compare(mixed, noise=[0, 1], oracle=oracle, **QUICK).full
    scores = full.pivot(index="dimension", columns="noise", values="micro_f1")
    assert (scores[0] > scores[1] + 0.2).all()
    assert "" not in seen


def test_an_own_classifier_learns_several_acts_even_from_one(several):
    asks = ["asks" if "asks" in answer else "none" for answer in several.acts]
    corpus = with_scheme(several, {Dimension(several=True): asks})
    classifier = SGDClassifier("modified_huber", max_iter=5, tol=None)
    results = activedac.compare(corpus, classifier=classifier, **QUICK | {"budget": 20})
    assert results.full["micro_f1"][0] > 0.8


def test_what_cannot_serve_a_scheme_is_refused_before_any_trial(several, guessed, by_speaker):
    one_act = with_scheme(several, {Dimension(): several.acts, Dimension("b"): ["x"] * 400})
    for corpus, settings, cause in [
        (several, {"strategy": "entropy"}, "'entropy' needs one act"),
        (several, {"sequence": True}, "`sequence` needs one act"),
        (guessed, {"sequence": [False, True]}, "and no guesses"),
        (one_act, {}, "has 1 in 'b'"),
        (by_speaker, {"test": guessed}, "must have the dimensions"),
    ]:
        with pytest.raises(UserError, match=cause):
            CurveStudy(corpus, **settings)
