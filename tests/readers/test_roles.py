import pandas as pd
import pytest

from activedac.readers import ReadOptions, describe, load

CHAT = {"call": [1, 1, 1, 2, 2, 2], "text": "hi"}


def read(columns, **options):
    return load(pd.DataFrame(columns), ReadOptions(**options))


@pytest.mark.parametrize("name", ["interlocutor", "Author type", "speaker_label", "User", "name"])
def test_names_for_the_speaker(name):
    assert read(CHAT | {name: list("ABAABA")}).columns["speaker"] == name


def test_the_authors_of_separate_posts_are_no_speakers():
    corpus = read({"user": [f"u{n % 20}" for n in range(100)], "text": "hi"})
    assert len(set(corpus.utterances.dialogue)) == 100


def test_unused_columns_that_look_like_a_speaker_or_a_dialogue_are_mentioned():
    columns = {"id": range(6), "side": list("ABAABA"), "visit": list("xxxyyy"), "text": "hi"}
    summary = describe(read(columns))
    assert "'side' may be the speaker" in summary and "'visit' may be the dialogue" in summary
    assert "may be" not in describe(read(columns, speaker_column="side", dialogue_column="none"))
    assert "may be" not in describe(read(CHAT | {"topic": list("xxxyyy"), "id": range(6)}))


@pytest.mark.parametrize(
    ("columns", "options", "labelled"),
    [
        ({"Tags": list("xxxyyy")}, {}, False),
        ({"Tags": list("xxxyyy")}, {"act_column": "tags"}, True),
        ({"Tags": list("xyxyxy")}, {}, True),
        ({"Tags": list("xyxyxy")}, {"acts": ("ask",)}, False),
        ({"Tags": list("xyxyxy")}, {"acts": ("ask", "X")}, True),
        ({"act": list("xxxyyy")}, {"acts": ("ask",)}, True),
        ({"act": list("xyxyxy")}, {"act_column": "none"}, False),
    ],
)
def test_which_column_holds_acts(columns, options, labelled):
    assert all(read(CHAT | columns, **options).acts) == labelled
