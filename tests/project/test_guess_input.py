import pandas as pd
import pytest

from activedac.errors import UserError


def guessed(project):
    """Each source's act for each row, by source and dimension."""
    return {
        (one.source, one.dimension): [
            "+".join(sorted(act for act, p in zip(one.acts, row, strict=True) if p))
            for row in one.probabilities.toarray()
        ]
        for one in project.corpus().guesses
    }


@pytest.fixture
def rules(tmp_path):
    (path := tmp_path / "rules.csv").write_text("act,pattern\ny,turn 1\n")
    return path


def test_a_guess_column_is_read_again_in_added_data_and_never_answers(create, calls):
    project = create(calls([0]).assign(llm=["x", "y", "", "x", "x"]), "x,y", guess_column="llm")
    project.add(calls([0, 1]).assign(llm="y"))
    assert guessed(project) == {("llm", "act"): ["y"] * 10}
    assert project.answers().empty
    project.undo()
    assert guessed(project) == {("llm", "act"): ["x", "y", "", "x", "x"]}


def test_rules_and_columns_can_come_later_and_be_undone(create, calls, rules):
    project = create(calls([0]).assign(llm="x"), "x,y")
    project.use_guesses("LLM", rules), project.use_guesses("LLM", rules)
    assert list(guessed(project).values()) == [["x"] * 5, ["", "y", "", "", ""]]
    project.undo()
    assert guessed(project) == {} and project.next_undo() is None
    project.add(calls([1]), rules=rules)
    assert guessed(project)["rules", "act"] == ["", "y", "", "", ""] * 2
    with pytest.raises(UserError, match="no column 'gpt'"):
        project.use_guesses("gpt")


def test_a_file_is_imported_as_guesses_in_one_entry(create, calls, tmp_path):
    project = create(calls([0]), "x,y")
    project.acts.add_dimension("topic", several=True), project.acts.of("topic").extend("ab")
    ids = [project.item(row).id for row in range(4)]
    table = {"id": ids, "act": ["X", "skip", "what", ""], "topic": ["b;a", "", "a", "none"]}
    pd.DataFrame(table).to_csv(path := tmp_path / "guessed.csv", index=False)
    result = project.import_sheet(path, guesses="llm")
    assert (result.guessed, result.ignored) == (3, ["'what' is no act: 1 guessed"])
    assert guessed(project) == {
        ("llm", "act"): ["x", "", "", "", ""],
        ("llm", "topic"): ["a+b", "", "a", "", ""],
    }
    assert project.answers().empty and project.undo().kind == "guesses"
    assert guessed(project) == {}
