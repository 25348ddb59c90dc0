import numpy as np
import pandas as pd
import pytest

from activedac.errors import UserError
from activedac.readers import ReadOptions


def test_only_new_dialogues_are_added_and_ids_stay(project, calls):
    project.answer(3, "x")
    before = project.export()
    added = project.add(calls([9, 7, 8]))
    assert (added.dialogues, added.utterances, added.known) == (2, 10, 1)
    after = project.export()
    assert after[:40].equals(before) and after["id"].is_unique
    assert after["text"][40:].tolist() == calls([9, 8])["text"].tolist()
    assert project.add(calls(range(10))).utterances == 0


def test_a_reused_id_is_a_new_dialogue_and_a_grown_one_adds_its_rest(project, calls):
    reused = calls([20]).assign(dialogue="c0")
    grown = pd.concat([calls([1]), calls([21])[:2].assign(dialogue="c1")])
    edited = calls([2]).replace("Call 2 has turn 0.", "Call two has turn 0.")
    data = pd.concat([reused, grown, edited, calls([3])[:4]])
    added = project.add(data)
    assert (added.utterances, added.renamed, added.edited) == (7, ["c0 (2)", "c1 (2)"], ["c2"])
    assert project.export()["dialogue"][40:].tolist() == ["c0 (2)"] * 5 + ["c1 (2)"] * 2
    assert len(project.item(40).conversation) == 5
    assert project.add(data).utterances == 0


def test_the_same_words_under_another_id_are_another_call(project, calls):
    assert project.add(calls([0]).assign(dialogue="c99")).dialogues == 1


def test_rows_without_dialogues_are_known_by_their_text(create):
    project = create(pd.DataFrame({"text": ["Hi", "Yes", "Yes"]}))
    assert project.add(pd.DataFrame({"text": ["No", "Yes", "Yes", "Yes", "Hi"]})).utterances == 2
    assert project.corpus().utterances.text[3:].tolist() == ["No", "Yes"]
    assert len(set(project.corpus().utterances.dialogue)) == 5


def test_new_data_is_read_like_the_first_and_may_bring_columns_and_acts(create, calls):
    first = calls([0]).rename(columns={"text": "said"}).assign(pitch=1.0, energy=2.0, label="x")
    project = create(
        first, options=ReadOptions(text_column="said", dense_columns=("pitch", "energy"))
    )
    project.acts.rename("x", "w")
    project.add(calls([1]).rename(columns={"text": "said"}).assign(energy=4.0, pitch=3.0))
    added = project.add(calls([2]).assign(energy=6, pitch=5, city="Oslo", act=[*"xxXyy"]))
    corpus = project.corpus()
    assert added.new_acts == ["y"] and "".join(corpus.acts) == "wwwwwwwwyy"
    assert np.array_equal(corpus.utterances.dense[::5], [[1, 2], [3, 4], [5, 6]])
    assert corpus.table["said"].tolist() == calls(range(3))["text"].tolist()
    assert corpus.table["city"].tolist() == [""] * 10 + ["Oslo"] * 5
    with pytest.raises(UserError, match="pitch"):
        project.add(calls([3]))


def test_transcripts_without_ids_stay_apart_and_are_known_under_any_name(create, tmp_path):
    def transcript(name, topic, turns):
        lines = (f"{'AB'[turn % 2]}: Turn {turn} on {topic}.\n" for turn in range(turns))
        (tmp_path / name).write_text("".join(lines))
        return tmp_path / name

    project = create(transcript("a.txt", "bikes", 4))
    files = [
        ("b.txt", "boats", 4),
        ("c.txt", "boats", 4),
        ("d.txt", "bikes", 6),
        ("a.txt", "bikes", 6),
    ]
    assert [project.add(transcript(*file)).utterances for file in files] == [4, 0, 2, 0]
    assert project.export()["dialogue"].unique().tolist() == ["1", "b.txt", "1 (2)"]


def test_added_turns_are_cut_into_sentences_like_the_first(create, calls):
    def turns(numbers):
        return calls(numbers).assign(text=lambda table: table["text"] + " Is it far?")

    project = create(turns([0]), options=ReadOptions(sentences=True))
    assert project.add(turns([0, 1])).utterances == 10
    assert project.corpus().sentences
