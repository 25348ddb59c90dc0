import json

import numpy as np
import pandas as pd
import pytest

from activedac.cli import main
from activedac.errors import UserError
from activedac.readers import ReadOptions, describe, load, rules, split_sentences, write_table
from activedac.readers.rules import Rule, Rules

DATA = pd.DataFrame(
    {
        "speaker": ["A", "B", "A", "B"],
        "text": ["Open today?", "THANK you.", "Well.", "Mm."],
        "label": ["Question", " thanks", "sigh", "n/a"],
    }
)
RULES = "act,pattern\nQuestion,\\?$\n thanks,^thank\nsigh,^well\n"


def read(data, **options):
    return load(data, ReadOptions(**options))


def guessed(corpus):
    """By dimension, each row's probabilities, or None where it has no guess."""
    return {
        one.dimension: [
            {act: p for act, p in zip(one.acts, row, strict=True) if p} if covered else None
            for row, covered in zip(one.probabilities.toarray(), one.covered, strict=True)
        ]
        for one in corpus.guesses
    }


@pytest.fixture(params=["column", "rules"])
def source(request, save):
    """The same guesses from each kind of source."""
    if request.param == "column":
        return {"guess_column": "label"}
    return {"rules": save("rules.csv", RULES), "act_column": "none"}


@pytest.mark.parametrize("several", [False, True])
def test_the_contract_of_every_source(source, several):
    acts, expected = ["question", "thanks"], [{"question": 1}, {"thanks": 1}, None, None]
    corpus = read(DATA, acts=acts, multi_label=several, **source)
    assert not corpus.labelled.any()
    assert guessed(corpus) == {"act": expected}
    assert "for 2 rows, and 1 left out for naming no known act: 'sigh'" in describe(corpus)
    assert guessed(corpus.take(np.array([1, 0]))) == {"act": expected[1::-1]}
    assert corpus.digest() != read(DATA, act_column="none", multi_label=several).digest()

    later = read(DATA[::-1], acts=acts, recipe=json.loads(json.dumps(corpus.recipe)))
    assert guessed(later) == {"act": expected[::-1]}
    assert later.guesses[0].source == corpus.guesses[0].source
    assert not later.labelled.any()
    assert guessed(read(DATA, multi_label=several, **source))["act"][2] == {"sigh": 1}

    codes = DATA.assign(act=["question", "", "", ""], mood=["", "thanks", "", ""])
    split = read(codes, multi_label=several, **source | {"act_column": ["act", "mood"]})
    assert guessed(split) == {
        "act": [{"question": 1}, None, None, None],
        "mood": [None, {"thanks": 1}, None, None],
    }


def test_labels_settle_the_tag_set_only_when_every_row_has_one():
    data = {"text": ["A", "B"], "guess": ["YES", "maybe"]}
    whole = read(data | {"act": ["yes", "no"]}, guess_column="guess")
    assert guessed(whole) == {"act": [{"yes": 1}, None]}
    part = read(data | {"act": ["yes", ""]}, guess_column="guess")
    assert guessed(part) == {"act": [{"yes": 1}, {"maybe": 1}]}


def test_a_guess_may_be_several_acts_or_none():
    data = {"text": ["A", "B", "C"], "guess": [["b", "a"], "none", ""]}
    corpus = read(data, guess_column="guess", multi_label=True)
    assert guessed(corpus) == {"act": [{"a": 1, "b": 1}, {}, None]}


def test_an_act_of_two_dimensions_goes_by_speaker_or_by_the_columns_name():
    data = {"speaker": ["T", "S"] * 3, "text": ["Hi."] * 6, "llm": ["other"] * 6}
    columns = {"act_column": ["move", "topic"]}
    apart = data | {"move": ["other", ""] * 3, "topic": ["", "other"] * 3}
    assert guessed(read(apart, guess_column="llm", **columns))["topic"] == [None, {"other": 1}] * 3
    both = data | dict.fromkeys(["move", "topic", "llm_topic"], data["llm"])
    assert list(guessed(read(both, guess_column="llm_topic", **columns))) == ["topic"]
    with pytest.raises(UserError, match="'other' is an act of both 'move' and 'topic'"):
        read(both, guess_column="llm", **columns)
    only_topic = Rules((Rule("other", "hi", dimension="Topic"),))
    assert list(guessed(read(both, rules=only_topic, **columns))) == ["topic"]
    with pytest.raises(UserError, match="line 7 names no dimension\\. Use one of: 'move', 'topic'"):
        read(both, rules=Rules((Rule("other", "hi", None, "mood", 7),)), **columns)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_matching_rules_share_a_row_and_are_tallied(suffix, tmp_path):
    table = {"Act": ["a", "b", "b"], "Pattern": ["o", r"\?", "don't"], "Speaker": ["", "a", "all"]}
    write_table(pd.DataFrame(table), path := tmp_path / f"rules{suffix}")
    data = {
        "speaker": list("ABAB"),
        "text": ["So?", "So?", "DON’T", "Mm."],
        "act": ["b", "a", "", ""],
    }
    corpus = read(data, rules=path)
    halves = {"a": 0.5, "b": 0.5}
    assert guessed(corpus) == {"act": [halves, {"a": 1}, halves, None]}
    assert guessed(read(data, rules=path, multi_label=True))["act"][0] == {"a": 1, "b": 1}
    tally = Rules.read(path).tally(corpus.utterances, corpus.dimensions, corpus.answers)
    assert tally[["matches", "answered", "agreed"]].to_numpy().tolist() == [
        [3, 2, 1],
        [1, 1, 1],
        [1, 0, 0],
    ]


def test_rules_match_sentences_and_may_match_nothing():
    whole = read(["Hi. Open?"], rules=Rules((Rule("q", r"\?$"),)))
    assert guessed(split_sentences(whole)) == {"act": [None, {"q": 1}]}
    corpus = read(["Hi. Open?"], rules=Rules((Rule("q", r"\?$"),)), sentences=True)
    assert guessed(corpus) == {"act": [None, {"q": 1}]}
    assert read(["Hi."], rules=Rules((Rule("q", r"\?$"),))).guesses == ()


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("b,(oh,", "on line 5 is no regular expression"),
        ("b,(a|aa)+$,", "on line 5 takes too long"),
        ("b,(a{999}){999},", "on line 5 repeats too often"),
        ("b,,", "line 5, needs both"),
        ("b,oh,nurse", "line 5 names the speaker 'nurse', whom the data lacks. Use one of: 'A'"),
    ],
)
def test_a_bad_rule_is_refused_with_its_line(rule, message, save, monkeypatch):
    monkeypatch.setattr(rules, "_SECONDS", 0.05)
    path = save("rules.csv", f"Our rules\nact,pattern,speaker\n\na,hi,\n{rule}\n")
    with pytest.raises(UserError, match=message):
        read({"speaker": ["A"], "text": ["a" * 80 + "!"]}, rules=path)


def test_a_pattern_that_is_slow_on_every_text_is_refused_too(monkeypatch):
    monkeypatch.setattr(rules, "_SECONDS", 0.05)
    with pytest.raises(UserError, match="takes too long"):
        Rule("a", "(a|aa)+$").found_in(["a" * 16 + "!"] * 1000)


def test_convert_takes_every_option(save, capsys):
    data = save("a.csv", "text,act,topic,llm\nOpen?,question;thanks,hours,thanks\nWell.,,,\n")
    arguments = ["--act-column", "act", "--act-column", "topic", "--multi-label"]
    arguments += ["--guess-column", "llm", "--rules", str(save("rules.csv", RULES))]
    with pytest.raises(SystemExit, match="0"):
        main(["convert", str(data), "--out", str(out := data.with_name("b.csv")), *arguments])
    assert "line 2 matches 1 row, and 1 of 1 label agree" in capsys.readouterr().out
    assert out.read_text("utf-8-sig").splitlines()[:2] == [
        "dialogue,speaker,text,act,topic,llm",
        "1,,Open?,question+thanks,hours,thanks",
    ]
