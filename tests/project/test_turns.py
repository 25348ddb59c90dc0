import pandas as pd
import pytest

from activedac.errors import UserError
from activedac.project import Conflict, UnknownRow
from activedac.project.store import audit


def test_parts_take_their_turns_place_and_joining_brings_its_answer_back(project, calls):
    project.answer(1, "x")
    before = project.export()
    first, rest = project.split(1, 7, tab="t")
    middle, last = project.split(rest, "turn", tab="t")
    assert project.claim("t").row == middle.row
    project.add(calls([8]))
    texts = ["Call 0 has turn 0.", "Call 0", "has", "turn 1.", "Call 0 has turn 2."]
    assert [turn.text for turn in project.item(0).conversation][:5] == texts
    assert project.corpus().utterances.text[:5].tolist() == texts
    project.answer(last.id, "y")
    table = project.export()
    assert (table["text"][:5].tolist(), table["act"][:5].tolist()) == (texts, ["", "", "", "y", ""])
    assert table["id"].is_unique and project.progress()["progress"]["total"] == len(table) == 47
    with pytest.raises(UnknownRow, match="split"):
        project.answer(1, "z")
    assert project.join(last).act == "x"
    assert project.export()[:40].equals(before) and project.search("turn 1").total == 9
    assert project.split(1, "has")[0].row == first.row


@pytest.mark.parametrize("at", [0, -3, 18, 99, "Call", "absent"])
def test_both_parts_need_words(project, at):
    with pytest.raises(UserError, match="Can't split"):
        project.split(0, at)
    with pytest.raises(UserError, match="nothing to join"):
        project.join(0)


def test_parts_stand_in_for_a_turn_of_the_audit_sample(project):
    parts = project.split(project.claim("t"), "has")
    assert audit.sample(project._db)[0] == [part.row for part in parts]


def test_search_ignores_accents_and_pages_through_everything(create):
    texts = ["Está bien", "ESTA 100%", "Straße", "कि", "क", *[f"row {n}" for n in range(150)]]
    project = create(pd.DataFrame({"text": texts}), "no,not")
    found = [project.search(words).total for words in ("esta", "ÉSTÁ", "%", "strasse", "कि")]
    assert found == [2, 2, 1, 1, 1]
    for row in range(5, 155):
        project.answer(row, "no" if row % 5 else "not")
    project.answer(6, "not", "b")
    last_page = project.search(act="no", limit=100, offset=100)
    assert (last_page.total, len(last_page.hits), last_page.hits[-1].row) == (120, 20, 6)
    assert [(hit.row, hit.act) for hit in project.search(by="b", act="not").hits] == [(6, "not")]
    assert project.search(status="unanswered").total == 5


def test_a_correction_keeps_the_answers_and_the_original(project):
    project.answer(1, "x", "b")
    project.correct(1, "Café closed.")
    item = project.correct(1, " Café open. ", "C")
    assert (item.act, item.original_text, item.original_speaker) == ("x", "Call 0 has turn 1.", "B")
    assert project.search("cafe open").total == 1
    line = project.export().iloc[1][["text", "original_text", "speaker", "original_speaker", "act"]]
    assert line.tolist() == ["Café open.", "Call 0 has turn 1.", "C", "B", "x"]
    with pytest.raises(Conflict, match="meanwhile"):
        project.correct(1, "Other.", seen=("Café closed.", "B"))
    with pytest.raises(UserError, match="needs a text"):
        project.correct(1, " ")
    assert project.undo() and project.undo() and project.item(1).original_text is None
    assert "original_text" not in project.export()


def test_corrected_parts_keep_their_order_and_their_words(project):
    first, _ = project.split(0, "0")
    project.split(project.correct(first, "The very first call"), "call")
    texts = [turn.text for turn in project.item(1).conversation[:3]]
    assert texts == ["The very first", "call", "0 has turn 0."]
    assert project.join(41).text == " ".join(texts)


def test_a_split_or_join_says_whose_answers_it_sets_aside(project):
    project.answer(0, "x", "ana")
    project.answer(0, "y", "ben")
    assert project.set_aside(0) == "This sets aside 2 answers, by 'ana', 'ben'."
    first, second = project.split(0, "has")
    assert "2 answers" in project.next_undo().summary and not project.set_aside(first, join=True)
    project.answer(second, "x", "ben")
    assert "1 answer, by 'ben'" in project.set_aside(first, join=True)
