import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from activedac.cli import main
from activedac.errors import UserError
from activedac.project import Conflict
from activedac.project.sheets.export_table import labelled_table
from activedac.project.sheets.writing import SheetWriter
from activedac.project.store import audit, queue
from activedac.project.store.corpus import read_pool
from activedac.project.store.replay import Replay
from activedac.readers import ReadOptions, write_table

CODEBOOK = """dimension,act,speaker,several,description
move,ask,A,no,Wants an answer.
move,other,A,no,
topic,price,,yes,
topic,delivery,,yes,
topic,other,,yes,
"""


@pytest.fixture
def codebook(tmp_path):
    (path := tmp_path / "codebook.csv").write_text(CODEBOOK)
    return path


@pytest.fixture
def coded(create, calls, codebook):
    """Rows 0, 2 and 4 are A's, who has both dimensions. Rows 1 and 3 have only topics."""
    return create(calls(range(4)), codebook)


def sheet_of(project, path, rows, is_review=False):
    writer = SheetWriter(project._db, path, project.person(), False, is_review)
    writer.write(writer.items(rows))
    return pd.read_csv(path, keep_default_na=False) if path.suffix == ".csv" else None


def returned(project, table, path, **columns):
    table.assign(**columns).to_csv(path, index=False)
    return project.import_sheet(path)


def run(*arguments):
    with pytest.raises(SystemExit, match="0"):
        main(list(map(str, arguments)))


def test_an_item_asks_for_the_dimensions_of_its_speaker_in_one_entry(coded):
    assert [[q.dimension for q in coded.item(row).questions] for row in (0, 1)] == [
        ["move", "topic"],
        ["topic"],
    ]
    item = coded.answer(0, {"move": "other", "Topic": {"price", "delivery"}})
    assert (item.status, item.labels) == ("labelled", {"move": "other", "topic": "delivery+price"})
    assert coded.answer(1, []).labels == {"topic": "none"}
    assert coded.answer(2, "ask").status == "pending"
    assert [act.count for act in coded.acts] == [1, 1, 1, 1, 0]
    for _ in range(3):
        coded.undo()
    assert coded.item(0).labels == {} and coded.next_undo() is None


@pytest.mark.parametrize(
    ("row", "answer", "message"),
    [
        (0, {"move": "price"}, "an act of 'topic', not of 'move'"),
        (0, {"topic": "price", "move": "ask+other"}, "allows only one"),
        (0, {"move": ["ask", "other"]}, "takes one act"),
        (1, {"move": "ask"}, "applies to 'A'.*said by 'B'"),
        (0, "other", "which `dimension`"),
        (0, {"mood": "ask"}, "no dimension 'mood'"),
        (1, "", "no act"),
    ],
)
def test_a_wrong_answer_is_refused_whole(coded, row, answer, message):
    with pytest.raises(UserError, match=message):
        coded.answer(row, answer)
    assert coded.item(row).status == "unasked" and coded.next_undo() is None


def test_names_that_would_be_misread_are_refused(coded, create, calls):
    for refused, message in [
        (lambda: coded.acts.of("topic").add("a;b"), "separates acts"),
        (lambda: coded.acts.rename("price", "None"), "none applies"),
        (lambda: coded.acts.add_dimension("Status"), "can't be called"),
        (lambda: coded.acts.rename_dimension("move", "Topic"), "named twice"),
        (lambda: coded.acts.add_dimension("mood", "C"), "whom the data lacks"),
        (lambda: create(calls([1]), only_speaker="C"), "whom the data lacks"),
    ]:
        with pytest.raises(UserError, match=message):
            refused()
    assert coded.next_undo() is None


def test_votes_are_counted_act_by_act_and_disputes_by_dimension(coded, tmp_path):
    for person, topics in {
        "a": "price",
        "b": "delivery+other",
        "c": "price+delivery+other",
    }.items():
        coded.answer(0, {"move": "ask", "topic": topics}, person)
    coded.answer(1, "price", "a"), coded.answer(1, "delivery", "b"), coded.answer(1, "other", "c")
    assert [(q.act, q.disputed) for q in coded.item(0).questions] == [
        ("ask", False),
        ("delivery+other+price", True),
    ]
    assert coded.item(1).act == "none"
    write_table(labelled_table(coded._db, read_pool(coded._db)), path := tmp_path / "export.csv")
    decided = coded.decide(0, {"topic": "price"}, "r")
    assert [(q.act, q.decided) for q in decided.questions] == [("ask", False), ("price", True)]
    assert coded.progress()["disputed"] == 1
    before, coded.annotator = coded.history(), "someone"
    coded.import_sheet(path)  # Nobody gave the set that won the vote.
    assert coded.history() == before


def test_merges_removals_and_splits_reach_inside_sets(coded):
    coded.answer(1, "price+delivery"), coded.answer(3, "price")
    topics = coded.acts.of("topic")

    def labels():
        return coded.item(1).act, coded.item(3).act

    topics.rename("price", "delivery")
    assert labels() == ("delivery", "delivery")
    coded.undo(), topics.remove("price")
    assert labels() == ("delivery", "none")
    coded.undo(), topics.split("delivery", ["post", "courier"])
    assert labels() == (None, "price")
    coded.undo()
    assert labels() == ("delivery+price", "price")


def test_search_looks_inside_sets(coded):
    coded.answer(0, {"move": "other", "topic": "price+delivery"})
    coded.answer(1, "none"), coded.answer(3, "other"), coded.answer(3, "price", "b")

    def rows(**filters):
        return [hit.row for hit in coded.search(**filters).hits]

    assert (rows(act="price"), rows(act="none"), rows(act="price", by="b")) == ([0], [1], [3])
    assert [rows(act="other", dimension=name) for name in ("move", "topic")] == [[0], [3]]
    assert rows(by="a") == [3, 1, 0]


def test_a_new_dimension_asks_answered_rows_again_for_that_alone(project):
    project.answer(0, "x"), project.answer(1, "y"), project.skip(2)
    assert "1 utterance will" in project.acts.add_dimension("mood", "A")
    item = project.claim("tab", "b")
    assert (item.row, [question.act for question in item.questions]) == (0, ["x", None])
    project.answer(0, {"mood": "x"}, "b", add_act=True)
    with pytest.raises(Conflict, match="later answers by 'b'"):
        project.undo()
    project.acts.rename_dimension("mood", "tone")
    assert project.item(0).labels == {"act": "x", "tone": "x"}
    project.acts.remove_dimension("act")
    assert (project.item(1).status, project.progress()["progress"]["total"]) == ("context", 24)
    project.undo(), project.undo(), project.undo("b")
    assert project.skip(0).labels == {"act": "x"}
    project.undo(), project.undo()
    assert [one.name for one in project.dimensions] == ["act"]
    assert [project.item(row).status for row in range(3)] == ["labelled", "labelled", "skipped"]


def test_a_second_opinion_is_blind_in_every_dimension(create, calls, codebook):
    project = create(calls([0]), codebook, overlap=1)
    project.answer(0, {"move": "ask"}, "a")
    assert project.item(0, "b").labels == {} and project.item(0, "a").labels == {"move": "ask"}
    project.answer(0, {"topic": "price"}, "a")
    assert project.item(0, "b").answers == [] and project.progress()["second_opinions"] == 1


def test_the_loop_reads_each_dimension_and_its_guesses(coded):
    db = coded._db
    queue.add_batch(db, [0, 1], "margin", ["ask\tdelivery+price", "\tnone"])
    coded.answer(0, {"move": "ask", "topic": "price"}), coded.skip(1)
    coded.acts.rename("price", "cost")
    history = Replay(db, read_pool(db)).catch_up()
    assert history.batches[0].guesses == ("ask\tcost+delivery", "\tnone")
    assert (history.act_of(0, 0), history.act_of(0, 1), history.skipped) == ("ask", "cost", {1})


def test_other_speakers_are_context(create, calls):
    project = create(calls(range(4)), "x,y", only_speaker="b", audit=0.5)
    assert project.progress()["progress"]["total"] == 8
    assert {project.item(row).speaker for row in audit.next_rows(project._db, 99)} == {"B"}
    with pytest.raises(UserError, match="only context"):
        project.answer(0, "x")
    project.add(calls([9]))
    project.answer(1, "x"), project.correct(1, speaker="A"), project.correct(0, speaker="B")
    assert [project.item(row).status for row in (0, 1)] == ["unasked", "context"]
    assert 0 in audit.next_rows(project._db, 99)
    assert [project.progress()["progress"][key] for key in ("labelled", "total")] == [0, 10]
    project.configure(only_speaker="all")
    assert (project.item(1).act, project.progress()["progress"]["total"]) == ("x", 25)


def test_a_diarisers_names_stand_for_roles_that_later_data_does_not_change(create):
    def talks(numbers):
        words = ["could you tell me what you think about that", "well i just feel so tired of it"]
        return pd.DataFrame(
            {
                "dialogue": f"d{n}",
                "speaker": f"SPEAKER_0{(turn + (n % 4 == 3)) % 2}",
                "text": f"{words[turn % 2]} {'oh ' * (turn % 3)} {n}",
            }
            for n in numbers
            for turn in range(20)
        )

    project = create(talks(range(12)), "x,y", only_speaker="SPEAKER_00")
    project.add(talks(range(15, 95, 4)))
    pool = read_pool(project._db)
    asks = [text.startswith("could") for text in pool.utterances.text]
    assert pool.applies["act"].tolist() == asks
    assert project.progress()["progress"]["total"] == sum(asks)


def test_a_sheet_has_a_column_for_each_dimension_and_outlives_renames(coded, tmp_path):
    sheet = sheet_of(coded, path := tmp_path / "sheet.csv", [0, 1, 3])
    assert list(sheet)[4:10] == [
        *("text", "move", "topic", "after", "suggestions_move", "suggestions_topic")
    ]
    coded.acts.rename_dimension("topic", "theme"), coded.acts.rename("price", "cost")
    topics = ["Price; delivery", "None", "skip"]
    result = returned(coded, sheet, path, move=["ask", "n/a", ""], topic=topics)
    assert (result.added, result.skipped, result.blank) == (3, 1, 0)
    assert coded.item(0).labels == {"move": "ask", "theme": "cost+delivery"}
    assert (coded.item(1).act, coded.item(3).status) == ("none", "skipped")
    before = coded.history()
    coded.import_sheet(path)
    assert coded.history() == before


@pytest.mark.parametrize(
    ("move", "topic", "message"),
    [
        (["price", ""], ["none", "none"], "an act of 'topic'"),
        (["ask+other", ""], ["none", "none"], "allows only one"),
        (["ask", "ask"], ["none", "none"], "only for 'A'"),
        (["ask", ""], ["price+prise", ""], "unknown acts: 'prise'"),
    ],
)
def test_a_sheet_with_a_misplaced_act_is_refused(coded, tmp_path, move, topic, message):
    sheet = sheet_of(coded, path := tmp_path / "sheet.csv", [0, 1])
    with pytest.raises(UserError, match=message):
        returned(coded, sheet, path, move=move, topic=topic)
    assert coded.answers().empty


def test_a_sheet_from_before_a_second_dimension_still_imports(project, tmp_path):
    sheet = sheet_of(project, path := tmp_path / "sheet.csv", [0])
    project.acts.rename_dimension("act", "move"), project.acts.add_dimension("mood")
    returned(project, sheet[["id", "act"]], path, act="x")
    assert project.item(0).labels == {"move": "x"}
    again = sheet_of(project, tmp_path / "again.csv", [0])
    assert again["suggestions_move"].tolist() == ["(answered: x)"]


def test_a_workbook_offers_a_dimension_only_where_it_applies(coded, tmp_path):
    sheet_of(coded, path := tmp_path / "sheet.xlsx", [0, 1, 2])
    menus = load_workbook(path).active.data_validations.dataValidation
    assert [str(menu.sqref) for menu in menus] == ["F2 F4", "G2 G3 G4"]


def test_reviews_and_everyones_answers_go_by_dimension(coded, create, calls, codebook, tmp_path):
    coded.answer(0, {"move": "ask", "topic": "price"}), coded.skip(1)
    coded.answer(0, {"move": "other", "topic": "price"}, "b")
    coded.annotator = "r"
    sheet = sheet_of(coded, path := tmp_path / "review.csv", [0], is_review=True)
    assert sheet[["current_move", "current_topic"]].to_numpy().tolist() == [["ask", "price"]]
    assert returned(coded, sheet, path, move="other").decided == 1
    columns = ["move", "topic", "annotator", "kind"]
    expected = [
        ["ask", "price", "a", "answer"],
        ["", "skip", "a", "skip"],
        ["other", "price", "b", "answer"],
        ["other", "", "r", "decision"],
    ]
    assert coded.answers()[columns].to_numpy().tolist() == expected
    coded.export_to(path := tmp_path / "answers.csv", answers=True)
    (other := create(calls(range(4)), codebook)).import_sheet(path)
    assert sorted(other.answers()[columns].to_numpy().tolist()) == sorted(expected)


def test_labelled_data_brings_its_dimensions_and_more_data_follows_them(create, calls):
    def labelled(numbers):
        talk = calls(numbers)
        is_a = talk["speaker"] == "A"
        return talk.assign(lead=np.where(is_a, "ask", "n/a"), reply=np.where(is_a, "", "yes"))

    project = create(labelled(range(4)), options=ReadOptions(act_column=["lead", "reply"]))
    assert [(d.name, d.speakers) for d in project.dimensions] == [
        ("lead", ("A",)),
        ("reply", ("B",)),
    ]
    project.acts.rename_dimension("reply", "response")
    assert project.add(labelled([3, 4])).labels == 5
    assert project.corpus().answers["response"][-5:].tolist() == ["", "yes", "", "yes", ""]
    with pytest.raises(UserError, match="only for 'A'"):
        project.add(labelled([5]).assign(lead="ask"))
    assert len(project.dialogues()) == 5


def test_commands_edit_dimensions(calls, codebook, tmp_path, capsys):
    calls(range(2)).to_csv(data := tmp_path / "calls.csv", index=False)
    run("init", path := tmp_path / "p.project", "--data", data)
    run("acts", path, "--from", codebook)
    run("acts", path, "--add-dimension", "mood", "--speaker", "B", "--several", "--add", "calm")
    run("acts", path, "--dimension", "move", "--rename", "other", "tell")
    run("acts", path, "--remove-dimension", "topic", "--rename-dimension", "mood", "tone")
    capsys.readouterr()
    run("acts", path)
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()] == [
        *("move (for A):", "ask 0 Wants an answer.", "tell 0"),
        *("tone (for B; any number, as a+b or none):", "calm 0"),
    ]


def test_a_codebook_on_a_restart_brings_back_nothing(coded, codebook):
    coded.acts.remove_dimension("move"), coded.acts.rename("price", "cost")
    assert coded.acts.fix(codebook) == ["move", "price"]
    assert coded.acts.names() == ["cost", "delivery", "other"]
