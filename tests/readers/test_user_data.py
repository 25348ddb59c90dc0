import pandas as pd
import pytest

from activedac.errors import UserError
from activedac.readers import ReadOptions, describe, load, resolve_act


def test_rows_are_grouped_and_the_index_keeps_the_source_order():
    frame = pd.DataFrame(
        {"Call": [2, 1, 2], "Utterance": ["a", "b", None], "label": [1, None, 2]}, index=[9, 9, 3]
    )
    corpus = load(frame)
    assert list(corpus.utterances.text) == ["a", "", "b"]
    assert list(corpus.acts) == ["1", "2", ""]
    assert corpus.table.sort_index().equals(frame.reset_index(drop=True))
    assert describe(corpus) == (
        "Read the data frame: 2 dialogues, 3 utterances, 2 acts, 1 unlabelled; "
        "columns dialogue=Call, text=Utterance, act=label."
    )


def test_without_dialogue_ids(save):
    talk = load(save("a.csv", "speaker,text\nA,hi\nB,ho\n"))
    assert "1 dialogue," in describe(talk) and "one conversation" in describe(talk)
    alone = load(save("a.csv", "dialogue,text\n,hi\n,ho\n"))
    assert "2 dialogues" in describe(alone) and "stands alone" in describe(alone)


def test_choosing_columns(save):
    assert load(save("a.csv", "message,text,label,act\na,b,c,d\n")).columns == {
        "text": "text",
        "act": "act",
    }
    assert list(load(save("a.csv", "text,predicted_act\na,b\n")).acts) == [""]
    for header in ("text,act,Act", "text,act,act", "text,DA,dialogue_act"):
        with pytest.raises(UserError, match="several columns.*`act_column`"):
            load(save("a.csv", f"{header}\na,b,c\n"))
    script = save("a.csv", "Character,Dialogue,Mood\nJo,Hello,glad\n")
    corpus = load(script, ReadOptions(text_column="dialogue", act_column="Mood"))
    assert corpus.columns == {"speaker": "Character", "text": "Dialogue", "act": "Mood"}
    with pytest.raises(UserError, match="no column 'nope'"):
        load(script, ReadOptions(text_column="dialogue", act_column="nope"))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["ask", " ask\xa0", "Ask", "ASK", "ask"], {"ask"}),
        (["open  question", "Open Question", "Open question."] * 9, {"open question"}),
        (["b", "B", "sd", "qy"] * 9, {"b", "B", "sd", "qy"}),
        (["b"] * 30 + ["B", "sd"], {"b", "sd"}),
        (["b", "B", "sd", "SD", "qy", "QY"] * 9, {"b", "sd", "qy"}),
        (["1.0", "1", "2.0", "007"], {"1", "2", "007"}),
        (["1.0", "1.1", "1.10"], {"1.0", "1.1", "1.10"}),
    ],
)
def test_spellings_of_an_act(typed, expected):
    assert set(load(pd.DataFrame({"text": "hi", "act": typed})).acts) == expected


def test_a_known_tag_set_settles_case():
    frame = pd.DataFrame({"text": "hi", "act": ["b", "B", "ask"]})
    assert list(load(frame, ReadOptions(acts=("b", "B", "Ask"))).acts) == ["b", "B", "Ask"]
    known = ["Ask", "qy", "QY", "1"]
    typed = [" ask ", "QY", "1.0", " ", "new"]
    assert [resolve_act(act, known) for act in typed] == ["Ask", "QY", "1", "", None]
    with pytest.raises(UserError, match="could be any of"):
        resolve_act("Qy", known)


@pytest.mark.parametrize(
    ("known", "expected"),
    [((), ["", "", "na"]), (("na",), ["", "", "na"]), (("NA", "N/A", "na"), ["NA", "N/A", "na"])],
)
def test_na_is_unlabelled_unless_the_tag_set_names_it(known, expected):
    corpus = load({"text": ["a", "b", "c"], "act": ["NA", "n/a", "na"]}, ReadOptions(acts=known))
    assert list(corpus.acts) == expected


@pytest.mark.parametrize("odd", ["QUESTION", "question.", "ｑｕｅｓｔｉｏｎ"])
def test_of_two_spellings_that_are_as_common_the_plainer_wins(odd):
    assert set(load({"text": ["a", "b"], "act": [odd, "question"]}).acts) == {"question"}
