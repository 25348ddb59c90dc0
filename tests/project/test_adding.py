import numpy as np
import pandas as pd
import pytest

from activedac.errors import UserError
from activedac.features.speakers import speaker_key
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


def spoken(project):
    utterances = project.corpus().utterances
    return list(zip(utterances.dialogue, utterances.speaker, utterances.text, strict=True))


def lines(table):
    return list(table[["dialogue", "speaker", "text"]].itertuples(index=False, name=None))


def grown(table):
    """The first call with turns before, between and after its own, and one of them corrected."""
    extra = pd.DataFrame({"dialogue": "c0", "speaker": "A", "text": ["Hi.", "Well.", "Bye."]})
    parts = [extra[:1], table[:2], extra[1:2], table[2:5], extra[2:], table[5:]]
    return pd.concat(parts).replace("Call 0 has turn 3.", "Call 0 had turn 3.")


def test_a_dialogue_is_updated_in_place_and_one_undo_takes_it_back(project, calls):
    id_, before = project.answer(3, "x").id, spoken(project)
    data = grown(calls(range(9)))
    added = project.add(data)
    assert added.rows == {"known": 39, "corrected": 1, "new": 8, "refused": 0}
    assert (added.dialogues, added.known, added.grown, added.edited) == (1, 7, ["c0"], ["c0"])
    assert spoken(project) == lines(data) == lines(project.export())
    item = project.item(id_)
    assert (item.act, item.text) == ("x", "Call 0 had turn 3.")
    assert [turn.text for turn in item.conversation] == data["text"][:8].tolist()

    history = project.history()
    for again in (data, calls(range(8))):
        assert project.add(again).rows["known"] == len(again)
    assert project.history() == history
    project.undo()
    assert spoken(project) == before and project.item(id_).act == "x"
    assert project.add(data).rows == added.rows and spoken(project) == lines(data)


def test_a_dialogue_that_was_added_undone_and_added_again_can_grow(project, calls):
    project.add(calls([8])[1:])
    project.undo()
    project.add(calls([9]))
    project.add(calls([8])[1:])
    project.add(calls([8]))
    assert spoken(project) == lines(calls([*range(8), 9, 8]))


def test_a_reused_id_is_a_new_dialogue(project, calls):
    data = calls([20]).assign(dialogue="c0")
    assert project.add(data).renamed == ["c0 (2)"]
    assert project.export()["dialogue"][40:].tolist() == ["c0 (2)"] * 5
    assert project.add(data).utterances == 0


def test_data_does_not_overwrite_a_persons_correction_or_split(project, calls):
    project.correct(1, "Call 0 was turn 1.")
    project.split(2, "has")
    before = spoken(project)
    assert project.add(calls([0])).rows["known"] == 5
    data = calls([0]).replace(r"has turn ([12])", r"had turn \1", regex=True)
    added = project.add(data)
    assert added.rows["refused"] == 2 and "Call 0 had turn 1." in "".join(added.describe())
    assert spoken(project) == before


def test_every_label_is_taken_or_listed(project, calls):
    project.answer(0, "x")
    project.answer(1, "x")
    project.split(2, "has")
    project.acts.remove("z")
    data = calls([0, 8]).assign(act=[*"xyyyz", *"zw", "", "", ""])
    added = project.add(data)
    assert (added.labels, added.new_acts) == (2, ["w"])
    assert [line[1] for line in added.labels_left_out] == [*"yyzz"]
    assert [project.item(row).act for row in (0, 1, 3, 4)] == ["x", "x", "y", None]
    history = project.history()
    assert project.add(data).labels_left_out == added.labels_left_out
    assert project.history() == history
    assert project.add(calls([0]).assign(act=["", "", "", "x", ""])).labels == 1
    assert project.add(data).labels == 0 and project.item(3).act == "x"


def test_a_label_of_a_removed_act_counts_once_the_removal_is_undone(project, calls):
    project.acts.remove("z")
    project.add(calls([0, 8]).assign(act="z"))
    project.acts.undo()
    assert (project.corpus().acts == "z").sum() == 10


def test_the_projects_own_files_are_refused(project, tmp_path):
    project.suggest(tmp_path / "sheet.csv", 5)
    project.export_to(tmp_path / "export.csv")
    pd.read_csv(tmp_path / "sheet.csv")[["id", "act"]].to_csv(tmp_path / "cut.csv", index=False)
    for name in ("sheet.csv", "export.csv", "cut.csv"):
        with pytest.raises(UserError, match="with `import`"):
            project.add(tmp_path / name)


def test_added_data_changes_nobodys_role(project, calls):
    project.answer(0, "x")
    project.answer(1, "y")
    project.add(calls(range(8, 60)).replace({"A": "Ann", "B": "Bo"}))
    assert {"A", "B"} == set(project.status().shares_by_role)
    stored = project.train().model_.features.roles
    assert set(stored.keys) == {speaker_key(name) for name in "AB"}


def test_added_rows_widen_the_intervals_until_draws_reach_them(create, calls):
    project = create(calls(range(20)), "x,y", audit=0.5, strategy="random")

    def width_after(count):
        for item in project.next_items(count) if count else ():
            project.answer(item, "xy"[item.speaker == "B"])
        shares = project.status().shares
        return (shares["high"] - shares["low"]).max()

    assert width_after(60) < 0.3
    project.add(calls(range(20, 40)))
    assert width_after(0) > 0.5
    project.undo()
    assert width_after(0) < 0.3
    project.redo()
    assert width_after(60) < 0.3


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
    assert project.export()["dialogue"].unique().tolist() == ["1", "b.txt"]


def test_added_turns_are_cut_into_sentences_like_the_first(create, calls):
    def turns(numbers):
        return calls(numbers).assign(text=lambda table: table["text"] + " Is it far?")

    project = create(turns([0]), options=ReadOptions(sentences=True))
    assert project.add(turns([0, 1])).utterances == 10
    assert project.corpus().sentences
