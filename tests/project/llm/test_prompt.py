import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from activedac.dialogue import Utterances
from activedac.project.llm.prompt import Prompt
from activedac.project.llm.reply import CUT_OFF, LEFT_OUT, NO_SUCH_ACT, UNREADABLE, read_reply
from activedac.project.records import Act
from activedac.scheme import Dimension

ACT, TOPIC = Dimension(), Dimension("topic", several=True)
CODEBOOK = {ACT: [Act("ask", "Wants to know."), Act("7")], TOPIC: [Act("food"), Act("Wood")]}


def requests(texts, positions, dialogues=None, answers=None, size=25):
    blank, everyone = np.full(len(texts), "", object), np.ones(len(texts), bool)
    shown = {"act": blank if answers is None else np.array(answers, object), "topic": blank}
    prompt = Prompt(Utterances.of(texts, dialogues), CODEBOOK, shown)
    return list(prompt.requests(np.array(positions), dict.fromkeys(CODEBOOK, everyone), size))


def stretches(request):
    return json.loads(request.messages[1]["content"])


def test_a_stretch_is_unbroken_and_of_one_dialogue():
    (request,) = requests(list("abcdefghijklmn"), [10, 0, 13], dialogues=[1] * 12 + [2] * 2)
    found = ["".join(line["text"] + line.get("id", "") for line in s) for s in stretches(request)]
    assert found == ["a1b", "ghijk2l", "mn3"]
    assert [position for position, _ in request.asked.values()] == [0, 10, 13]
    assert request.schema["required"] == ["1", "2", "3"]
    assert "Wants to know." in request.messages[0]["content"]


@given(
    st.lists(st.text('a "\\{]\n\0é😀', max_size=30) | st.just('"}],[{"id":"9",\n'), min_size=1),
    st.integers(1, 5),
)
def test_any_text_arrives_once_and_as_text(texts, size):
    sent = requests(texts, range(len(texts)), [0] * len(texts), size=size)
    lines = [line for request in sent for line in stretches(request)[0] if "id" in line]
    assert [line["text"] for line in lines] == texts
    assert max(len(request.asked) for request in sent) <= size


def test_long_texts_make_more_requests_and_keep_both_ends():
    sent = requests([f"start {'word ' * 5000}end"] * 6, range(6))
    assert max(request.tokens for request in sent) < 3000
    text = stretches(sent[0])[0][0]["text"]
    assert text.startswith("start")
    assert text.endswith("end")


def test_examples_cover_the_acts_and_never_give_away_an_asked_row():
    def examples(position):
        (request,) = requests(list("abcdefgh"), [position], answers=["ask"] * 6 + ["7", ""])
        return json.loads(request.messages[0]["content"].rpartition("\n")[2])["examples"]

    assert sorted(example["answer"]["act"] for example in examples(7)) == ["7", "ask", "ask"]
    assert [example["answer"]["act"] for example in examples(6)] == ["ask", "ask"]


def read(text):
    return read_reply(text, requests(["a", "b"], [0, 1])[0], CODEBOOK)


WHOLE = '{"1": {"act": "ask", "topic": []}, "2": {"act": 7, "topic": ["wood", "food"]}}'


@pytest.mark.parametrize("form", ["%s", "```json\n%s\n```", "<think>{x}</think> Here: %s. Bye!"])
def test_a_reply_is_read_whatever_surrounds_it(form):
    reply = read(form % WHOLE)
    assert reply.answers == {ACT: {0: "ask", 1: "7"}, TOPIC: {0: "none", 1: "Wood+food"}}
    assert not reply.failed


def test_a_reply_that_is_cut_off_anywhere_gives_only_whole_answers():
    whole = read(WHOLE).answers
    for end in range(len(WHOLE)):
        reply = read(WHOLE[:end])
        assert set(reply.failed) == {CUT_OFF}
        assert all(found.items() <= whole[one].items() for one, found in reply.answers.items())
    assert reply.answers[ACT] == {0: "ask"}


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"act": "food", "topic": ["ask"]}, NO_SUCH_ACT),
        ({"act": ["ask", "7"], "topic": ["food", "water"]}, NO_SUCH_ACT),
        ({"act": None, "topic": None}, NO_SUCH_ACT),
        ({"act": {"ask": 1}, "topic": [["food"]]}, NO_SUCH_ACT),
        ({"act": [], "topic": ""}, NO_SUCH_ACT),
        ({"mood": "ask"}, LEFT_OUT),
        ("ask", UNREADABLE),
    ],
)
def test_what_was_not_asked_or_does_not_exist_is_only_counted(entry, cause):
    reply = read(json.dumps({"1": entry, "2": entry, "3": {"act": "ask"}}))
    assert (reply.answers, reply.failed, reply.invented_rows) == ({}, {cause: 2}, 1)
