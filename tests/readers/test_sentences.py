import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from activedac.readers import ReadOptions, describe, load, split_sentences

SPLIT = ReadOptions(sentences=True)


def split(*turns):
    return list(load(list(turns), SPLIT).utterances.text)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Hi.", "My lock is stuck.", "Can you help?"],
        ["Ask Dr. Lee or J. Smith.", "It costs 3.50 at example.com.", "So do I.", "Really?!"],
        ['He said "Stop."', "Well... maybe not."],
        ["okay.", "so we start.", "right?"],
        ["At 5 p.m. today or 6 p.m.", "Bring e.g. Jo to the U.S. Embassy."],
        ["Hola.", "¿Qué tal?"],
        ["नमस्ते।", "आप कैसे हैं?"],
        ["مرحبا؟", "كيف حالك"],
        [
            "...",
        ],
    ],
)
def test_sentences(sentences):
    assert split(" ".join(sentences)) == sentences


def test_scripts_without_spaces():
    sentences = ["你好。", "锁坏了！？", "「はい。」と言った。", "とても良い。", "能帮我吗?", "好"]
    assert split("".join(sentences)) == sentences


@given(st.text('ab. ?!。"\nA', min_size=1).filter(str.strip))
def test_no_character_is_lost(text):
    assert "".join("".join(split(text)).split()) == "".join(text.split())


def test_abbreviations_are_learned_and_can_be_carried_over():
    turns = [f"Hi. It is in apt. {n} on the left of the yard I think" for n in range(30)]
    learned = load(turns, SPLIT)
    assert len(learned) == 60
    new = load(["Try apt. B then."])
    assert len(split_sentences(new)) == 2
    assert len(split_sentences(new, learned.abbreviations)) == 1


def test_abbreviations_in_text_with_no_capitals():
    turns = ["okay. so the x. axis is the one that we had.", "so the axis is fine. okay."] * 20
    assert split(*turns)[:2] == ["okay.", "so the x. axis is the one that we had."]


def test_parts_keep_their_turn_and_labelled_turns_stay_whole(rows):
    frame = pd.DataFrame(
        [
            ("x", "A", "Hi. Help?", "", 1),
            ("y", "A", "So.", "", 2),
            ("x", "B", "Yes. Sure.", "ok", 3),
        ],
        columns=["dialogue", "speaker", "text", "act", "pitch"],
    )
    corpus = load(frame, ReadOptions(sentences=True, dense_columns=("pitch",)))
    assert rows(corpus) == [
        ("x", "A", "Hi.", ""),
        ("x", "A", "Help?", ""),
        ("x", "B", "Yes. Sure.", "ok"),
        ("y", "A", "So.", ""),
    ]
    assert list(corpus.table["turn"]) == [1, 1, 2, 1]
    assert list(corpus.table.sort_index()["text"]) == ["Hi.", "Help?", "So.", "Yes. Sure."]
    np.testing.assert_array_equal(corpus.utterances.dense.ravel(), [1, 1, 3, 2])
    assert corpus.sentences and split_sentences(corpus) is corpus


def test_rows_that_stand_alone_are_numbered_through():
    assert list(load(["Hi. Help?", "So."], SPLIT).table["turn"]) == [1, 1, 2]


def cues(*given):
    frame = pd.DataFrame(given, columns=["speaker", "text", "start", "end"])
    return load(frame, SPLIT).table[["text", "start", "end", "turn"]].to_numpy().tolist()


def test_a_sentence_that_subtitles_cut_is_joined():
    assert cues(("A", "Hi. My lock", 0, 1), ("A", "is stuck. Help?", 1, 2)) == [
        ["Hi.", 0, 1, 1],
        ["My lock is stuck.", 0, 2, 1],
        ["Help?", 1, 2, 2],
    ]


@pytest.mark.parametrize(
    "second", [("B", "stuck.", 1, 2), ("A", "stuck.", 9, 10), ("A", "stuck", 1, 2)]
)
def test_another_speaker_a_pause_or_text_with_no_marks_is_not_joined(second):
    assert len(cues(("A", "my lock", 0, 1), second)) == 2


@pytest.mark.parametrize("acts", [["x", ""], ["", "x"]])
def test_a_labelled_cue_is_not_joined(acts):
    columns = {"text": ["my lock", "is stuck."], "start": [0, 1], "end": [1, 2], "act": acts}
    assert list(load(columns, SPLIT).acts) == acts


def test_the_summary_mentions_the_option_where_it_would_help():
    turns = ["Hi. Can you help?", "Yes."]
    assert "`sentences=True`" in describe(load(turns))
    for corpus in (load(turns, SPLIT), load({"text": turns, "act": ["a", "b"]}), load(turns[1:])):
        assert "`sentences=True`" not in describe(corpus)
