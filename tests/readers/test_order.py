import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from activedac.errors import UserError
from activedac.readers import ReadOptions, describe, load


def texts(columns, **options):
    size = len(next(iter(columns.values())))
    frame = pd.DataFrame({"dialogue": "d", "text": list("abcdef"[:size]), **columns})
    return "".join(load(frame, ReadOptions(**options)).utterances.text)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("turn", [10, 1, 9]),
        ("Turn No", ["t10", "t1", "t9"]),
        ("start_ms", ["1,002,500", "900", "1,200"]),
        ("start_time", ["10,5", "0,5", "9"]),
        ("time", ["1:00:00", "0:59", "9:00"]),
        ("time", ["1:05 PM", "12:30 AM", "12:30 PM"]),
        ("created_at", ["2024-01-01T09:00:00-05:00", "2024-01-01 10:00", "2024-01-01T11:00:00Z"]),
        ("timestamp", ["01/02/2024 9:00", "13/01/2024 9:00", "13/01/2024 10:00"]),
        ("timestamp", ["1/2/24, 1:00 PM", "1/2/24, 9:00 AM", "1/2/24, 10:00 AM"]),
        ("date", ["Feb 1, 2024", "Dec 5, 2023", "Jan 9, 2024"]),
    ],
)
def test_a_named_column_gives_the_order(name, values):
    assert texts({name: values}) == ("bca" if name.lower().startswith("turn") else "abc")
    assert texts({name: values}, order_column="none") == "abc"
    assert texts({"mine": values}, order_column="Mine") == "bca"


@given(st.permutations(range(12)))
def test_any_shuffle_reads_the_same(order):
    rows = [(n // 6, n % 6, str(n)) for n in order]
    frame = pd.DataFrame(rows, columns=["dialogue", "turn", "text"])
    corpus = load(frame)
    for dialogue, rows in corpus.table.groupby("dialogue"):
        assert list(rows["text"]) == [str(6 * dialogue + n) for n in range(6)]
    assert list(corpus.table.sort_index()["text"]) == list(frame["text"])


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"ts": ["1700000050.1", "1700000040.1", "1700000040.1"]}, "cba"),
        ({"timestamp_ms": [1700000050000, 1700000040000]}, "ba"),
        ({"created_at": ["2024-01-02T09:00:00Z", "2024-01-01T10:00:00Z"]}, "ba"),
        ({"date": ["14/01/2024", "13/01/2024"], "time": ["9:00", "16:00"]}, "ba"),
        ({"speaker": list("AABB"), "start": [0, 4, 2, 6], "end": [1, 5, 3, 7]}, "acbd"),
        ({"speaker": list("AABB"), "start": [8, 9, 0, 1], "end": [9, 10, 1, 2]}, "abcd"),
        ({"speaker": list("ABAB"), "start": [0, 4, 1, 6], "end": [1, 5, 3, 7]}, "abcd"),
        ({"time": ["12:58", "12:59", "1:00", "1:01"]}, "abcd"),
        ({"time": ["22:40", "22:55", "00:10"]}, "abc"),
        ({"time": ["10:05", "10:04", "10:03"]}, "abc"),  # a game's clock
        ({"time": [2.1, 0.8, 3.4]}, "abc"),
        ({"timestamp": ["2024-10-27 02:40", "2024-10-27 02:55", "2024-10-27 02:10"]}, "abc"),
        ({"date": ["2024-01-02", "2024-01-02", "2024-01-01"]}, "abc"),
        ({"start_ms": ["900", "1,200", "2,500"]}, "abc"),
        ({"Order #": [55012, 55012, 41007]}, "abc"),
        ({"Order #": [55012, 55011]}, "ab"),
        ({"order": [2, 1, 3]}, "bac"),
        ({"speaker": list("ABAB"), "message_number": [1, 101, 2, 102]}, "abcd"),
        ({"date_created": ["Mon, 01 Jan 2024 10:01", "Mon, 01 Jan 2024 10:00"]}, "ba"),
        ({"timestamp": [45304.41672, 45304.41667]}, "ba"),
        ({"position": [3, 2, 1]}, "abc"),
        ({"line_no": [24, 25, 1, 2]}, "abcd"),
        ({"turn": [0, 1, 0, 2, 1, 3]}, "abcdef"),
        ({"turn": [1, 2, 1, 2]}, "abcd"),
        ({"time": ["late", "early"]}, "ab"),
        ({"time": ["23:58", "23:59", "00:01"]}, "abc"),
        ({"time": [2, 1], "annotator": "Jo"}, "ab"),
        ({"Utterance_ID": [0, 1, 2], "StartTime": [5, 4, 6]}, "abc"),
        ({"utterance_id": [8, 7, 9]}, "bac"),
        ({"utterance_id": [804, 17, 9311]}, "abc"),
        ({"date": ["3. Mai", "4. Mai"], "time": ["16:00", "9:00"]}, "ab"),
        ({"_timestamp": [2, 1]}, "ab"),
        ({"date": ["02/01/2024", "01/02/2024"]}, "ab"),
    ],
)
def test_ties_gaps_and_columns_that_give_no_order(columns, expected):
    assert texts(columns) == expected


def test_an_order_that_cannot_be_told_is_refused():
    with pytest.raises(UserError, match="day or the month first"):
        texts({"date": ["03/03/2024", "02/01/2024", "01/02/2024"]}, order_column="date")
    with pytest.raises(UserError, match="Can't sort by"):
        texts({"when": ["late", "early"]}, order_column="when")


@pytest.mark.parametrize("by", [["act"], ["dialogue", "act"]])
@pytest.mark.parametrize("ascending", [True, False])
def test_rows_sorted_by_act_are_refused(by, ascending, demo_corpus):
    numbered = demo_corpus.table.assign(n=range(len(demo_corpus)))
    table = numbered.sort_values(by, ascending=ascending)
    with pytest.raises(UserError, match="sorted by act"):
        load(table)
    assert len(load(table, ReadOptions(order_column="none"))) == len(table)
    alone = load(table, ReadOptions(dialogue_column="none"))
    assert len(set(alone.utterances.dialogue)) == len(table)
    mended = load(table.rename(columns={"n": "turn"}))
    assert mended.table.groupby("dialogue")["turn"].is_monotonic_increasing.all()
    assert "put in order by 'turn'" in describe(mended)


@pytest.mark.parametrize(
    "script",
    [
        ["greet"] * 2 + ["ask"] * 3 + ["thank"] * 2,
        ["ask", "bye"],
        ["ask", "ask", "bye", "thank"],
        ["ask"] * 4,
    ],
)
def test_acts_that_merely_come_in_blocks_are_read(script):
    table = [(dialogue, "hi", act) for dialogue in range(50) for act in script]
    assert len(load(pd.DataFrame(table, columns=["dialogue", "text", "act"]))) == len(table)


def test_one_sort_by_act_is_refused_in_any_order_of_the_acts():
    table = [(n % 5, "hi", act) for act in ("greet", "ask", "thank") for n in range(30)]
    with pytest.raises(UserError, match="sorted by act"):
        load(pd.DataFrame(table, columns=["dialogue", "text", "act"]))


def test_the_summary_names_a_column_that_disagrees():
    corpus = load({"speaker": ["A", "B"], "text": ["a", "b"], "time": ["12:59", "1:00"]})
    assert "kept the rows' order, though 'time' has another" in describe(corpus)
