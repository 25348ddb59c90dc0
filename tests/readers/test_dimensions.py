import json

import numpy as np
import pandas as pd
import pytest

from activedac.errors import UserError
from activedac.readers import ReadOptions, as_table, describe, load, write_table
from activedac.readers.answers import check_dimension_names, read_answer
from activedac.scheme import Dimension

MOVES = ["teacher_move", "student_move"]
CODEBOOK = (
    "dimension,act,speaker,several\nteacher_move,press,teacher,no\n,other,,\n"
    "student_move,claim,student,yes\n,other,,\n"
)


def lesson(turns=12, gap=""):
    pairs = [("teacher", "press", gap), ("student", gap, "claim")]
    pairs += [("teacher", "other", gap), ("student", gap, "other")]
    table = pd.DataFrame((pairs * turns)[: 2 * turns], columns=["speaker", *MOVES])
    return table.assign(dialogue="d", text=[f"Turn {n}." for n in range(len(table))])


def read(data, **options):
    return load(data, ReadOptions(**options))


def answers(corpus):
    return {name: cells.tolist() for name, cells in corpus.answers.items()}


@pytest.mark.parametrize("gap", ["", "n/a"])
@pytest.mark.parametrize("suffix", [None, ".csv", ".jsonl", ".xlsx"])
def test_each_act_column_is_a_dimension_for_its_speakers(suffix, gap, tmp_path):
    data = lesson(4, gap)
    if suffix:
        write_table(data, data := tmp_path / f"lesson{suffix}")
    corpus = read(data, act_column=MOVES)
    assert corpus.dimensions == (
        Dimension("teacher_move", ("teacher",)),
        Dimension("student_move", ("student",)),
    )
    assert answers(corpus) == lesson(4)[MOVES].to_dict("list")
    assert "student_move: 2 acts only for 'student', 0 unlabelled" in describe(corpus)
    assert list(as_table(corpus)) == ["dialogue", "speaker", "text", *MOVES]


def test_one_column_is_the_dimension_act_and_may_be_for_one_speaker():
    corpus = read(lesson(), act_column=["teacher_move"])
    assert corpus.dimensions == (Dimension("act", ("teacher",)),)
    assert read(lesson(5), act_column="teacher_move").dimensions == (Dimension(),)


@pytest.mark.parametrize("seed", range(10))
def test_sparse_labels_restrict_nobody(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "dialogue": np.arange(1500) // 100,
            "speaker": rng.zipf(1.3, 1500) % 60,
            "text": "Well.",
            "act": np.where(rng.random(1500) < 0.03, rng.choice(["a", "b"], 1500), ""),
        }
    )
    assert load(table).dimensions == (Dimension(),)


def test_a_speaker_who_comes_after_the_labelled_stretch_is_not_left_out():
    table = {"speaker": ["A", "B"] * 15 + ["C"] * 30, "text": ["Hi."] * 60}
    assert load(table | {"act": ["a", "b"] * 15 + [""] * 30}).dimensions == (Dimension(),)


def test_many_personal_names_stand_for_everyone_but_the_uncoded_role():
    speakers = [name for n in range(20) for name in (f"agent {n % 6}", "Customer")]
    corpus = load({"speaker": speakers, "text": ["Hi."] * 40, "act": ["a", "", "b", ""] * 10})
    later = np.array(["agent 99", "customer"], dtype=object)
    assert corpus.dimensions[0].applies_to(later).tolist() == [True, False]
    assert "not for 'Customer'" in describe(corpus)


@pytest.mark.parametrize(
    "cell",
    [
        *(f"thanks{mark}question" for mark in ("+", "; ", ",", " | ", "#")),
        *["THANKS+question+thanks", "thanks;question;", '["thanks", "question"]'],
        *["['thanks', 'question']", "{'thanks', 'question'}", "['thanks' 'question']"],
        *[["thanks", "question"], {"thanks", "question"}, ("thanks", "question")],
        np.array(["thanks", "question"]),
    ],
)
def test_several_acts_have_one_spelling(cell):
    cells = [cell, "thanks", "thanks", "None", [], set(), "", None, "n/a"]
    corpus = read({"text": ["Hi."] * 9, "act": cells}, multi_label=True)
    assert corpus.acts.tolist() == ["question+thanks", *["thanks"] * 2, *["none"] * 3, *[""] * 3]


def test_lists_in_json(save):
    lists = [["b", "a"], [], None]
    path = save("a.jsonl", "\n".join(json.dumps({"text": "Hi.", "label": x}) for x in lists))
    assert read(path, multi_label=True).acts.tolist() == ["a+b", "none", ""]
    assert load(path).acts.tolist() == ["a+b", "", ""]


def test_combinations_stay_without_the_option_and_get_a_hint(save):
    path = save("doccano.csv", "text,label\nA,question#thanks\nB,thanks#question\nC,answer\n")
    assert load(path).acts.tolist() == ["question#thanks", "thanks#question", "answer"]
    assert "`multi_label=True`" in describe(load(path))
    assert "multi_label" not in describe(read(path, multi_label=True))
    assert "multi_label" not in describe(load({"text": ["A", "B"], "act": ["+", "yes, but"]}))


def test_a_recipe_gives_new_data_the_same_dimensions():
    first = read(lesson(), act_column=MOVES, multi_label=True)
    recipe = json.loads(json.dumps(first.recipe))
    assert answers(read(lesson(), recipe=recipe)) == answers(first)
    later = read(lesson(1).drop(columns="teacher_move").assign(label="x"), recipe=recipe)
    assert later.dimensions == first.dimensions
    assert answers(later) == {"teacher_move": ["", ""], "student_move": ["", "claim"]}
    assert not read({"text": ["Hi."], "label": ["spam"]}, recipe=recipe).labelled.any()


def test_order_folders_and_sentences_keep_answers_and_guesses_with_their_rows(save):
    save("d/1.csv", "turn,text,act,topic,llm_act\n2,Two.,,food,b\n1,One. More.,,,a\n")
    path = save("d/2.csv", "text,Topic,act,LLM act\nThree. Four.,rent,a,\n").parent
    corpus = read(path, act_column=["act", "topic"], guess_column="llm_act", sentences=True)
    assert corpus.utterances.text.tolist()[-1] == "Three. Four."
    table = as_table(corpus).set_index("text")
    assert table.loc["Two.", ["act", "topic", "llm_act"]].tolist() == ["", "food", "b"]
    assert table["topic"].tolist()[-1] == "rent"
    guessed = corpus.guesses[0].table(np.arange(len(corpus)), ["a", "b"]) @ [1, 2]
    assert dict(zip(table.index, guessed, strict=True)) == {
        "One.": 1,
        "More.": 1,
        "Two.": 2,
        "Three. Four.": 0,
    }


def test_a_named_corpus_takes_further_columns():
    corpus = read("demo", multi_label=True)
    assert corpus.dimensions == (Dimension(several=True),)
    assert corpus.acts.tolist() == load("demo").acts.tolist()
    with pytest.raises(UserError, match="demo has no column 'emotion'"):
        read("demo", act_column=["act", "emotion"])


def test_a_codebook_gives_dimensions_and_finds_their_columns(save):
    codebook = save("codebook.csv", CODEBOOK)
    corpus = read(lesson(2), acts=codebook)
    assert corpus.dimensions == (
        Dimension("teacher_move", ("teacher",)),
        Dimension("student_move", ("student",), True),
    )
    assert answers(corpus) == lesson(2)[MOVES].to_dict("list")
    one_column = lesson(2).assign(act=["press", "claim", "other", "other"]).drop(columns=MOVES)
    assert answers(read(one_column, acts=str(codebook))) == answers(corpus)
    with pytest.raises(UserError, match="'press' in the column 'act' is no answer"):
        read(one_column.assign(act="press"), acts=codebook)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"teacher_move": ["claim", ""]}, "'claim' is an act of 'student_move', not of 'teacher_"),
        ({"teacher_move": ["press+other", ""]}, "names 2 acts, but 'teacher_move' allows only one"),
        ({"teacher_move": ["press", "press"]}, "'student' has 'press', but 'teacher_move' is only"),
        ({"speaker": ["T", "student"]}, "the speaker 'teacher', whom the data lacks"),
        ({"student_move": ["", {"claim": 1, "other": 0}]}, "in its name"),
        ({"student_move": ["", "c++"]}, r"'c\+\+' has '\+' in its name"),
        ({"student_move": ["", ["yes, but"]]}, "'yes, but' has ',' in its name"),
    ],
)
def test_labels_that_break_the_codebook_are_refused(changes, message, save):
    with pytest.raises(UserError, match=message):
        read(lesson(1).assign(**changes), acts=save("codebook.csv", CODEBOOK))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"act_column": ["teacher_move", "Teacher Move"]}, "named twice"),
        ({"act_column": ["teacher_move", "speaker"]}, "can't be called 'speaker'"),
        ({"act_column": MOVES, "guess_column": "student_move"}, "named for two jobs"),
        ({"act_column": MOVES[0], "guess_column": MOVES[0]}, "named for two jobs"),
        ({"guess_column": [MOVES[0]] * 2}, "named twice"),
        ({"act_column": MOVES, "dense_columns": ("student_move",)}, "can't be features"),
        ({"acts": ["+", "b"], "multi_label": True}, "in its name"),
        ({"acts": "yes, None", "multi_label": True}, "'None' says that none applies"),
        ({"acts": "codebok.csv"}, "There is no file codebok.csv"),
        (
            {"act_column": MOVES, "recipe": {"dimensions": [Dimension("x").to_json()]}},
            "no dimension 'teacher_move'",
        ),
    ],
)
def test_options_that_clash_are_refused(options, message):
    with pytest.raises(UserError, match=message):
        read(lesson(1), **options)


@pytest.mark.parametrize("name", ["ID", "Time", "confidence_x", "predicted topic", "none", " "])
def test_our_own_column_names_are_no_dimensions(name):
    check_dimension_names(["act", "topic", "timeliness"])
    with pytest.raises(UserError, match="can't be called"):
        check_dimension_names(["act", name])


def test_one_answer():
    acts = {"act": ["+", "thanks"], "topic": ["food", "rent"]}
    assert read_answer("+", Dimension(), acts) == "+"
    assert read_answer("new", Dimension(), acts) == "new"
    assert read_answer("Rent; food", Dimension("topic", several=True), acts) == "food+rent"
