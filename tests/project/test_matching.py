import random

import pytest

from activedac.project.candidates import StoredTurn
from activedac.project.matching import NEW, match_dialogues, match_lone_rows
from activedac.project.versions import Said

CALL = [
    "A: Good morning, city library.",
    "B: Hello, I would like to renew a book.",
    "A: Okay.",
    "A: What is your card number?",
    "B: It is four one seven.",
    "A: Okay.",
    "B: Thank you very much.",
]
OPENING = ["bot: Welcome.", "bot: Calls are recorded.", "bot: How can I help?"]
CLOSING = ["bot: One moment.", "bot: Please hold.", "bot: Anything else?"]


def said(lines):
    return [Said(*line.split(": ", 1)) for line in lines]


def stored(dialogues):
    turns = [(id_, turn) for id_, lines in dialogues.items() for turn in said(lines)]
    return [StoredTurn(row, id_, [turn]) for row, (id_, turn) in enumerate(turns)]


def matched(old, new, id_="1", made_up=False):
    old = stored({"1": old}) if isinstance(old[0], str) else old
    return match_dialogues(old, {id_: said(new)}, [id_] * made_up)[id_]


def outcomes(matches):
    return "".join(match.outcome[0] for match in matches)


def edited(lines, **changes):
    return [changes.get(f"at{place}", line) for place, line in enumerate(lines)]


@pytest.mark.parametrize("id_", ["1", "renamed.txt"])
@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (CALL, "kkkkkkk"),
        (CALL[1:5], "kkkk"),
        ([*CALL, "A: Okay.", "A: Goodbye."], "kkkkkkknn"),
        (["A: Okay.", *CALL], "nkkkkkkk"),
        ([*CALL[:4], "B: Sorry?", "A: Your number.", *CALL[4:]], "kkkknnkkk"),
        ([*CALL[3:], "A: Goodbye."], "kkkkn"),
        (edited(CALL, at1="B: Hello, I would like to renew a boot."), "kckkkkk"),
        (edited(CALL, at2="B: Okay."), "kkckkkk"),
        (edited(CALL, at0="A: good morning city library"), "ckkkkkk"),
        ([*edited(CALL, at6="B: Thank you very mutch."), "A: Bye."], "kkkkkkcn"),
        (["B: Hi?", *edited(CALL, at0="A: Good morning, City Librery.")], "nckkkkkk"),
        (["A: Good morning,", "A: city library.", *CALL[1:]], "kkkkkkkk"),
    ],
)
def test_a_later_version_stays_in_its_dialogue(new, expected, id_):
    matches = matched(CALL, new, id_, made_up=id_ != "1")
    assert outcomes(matches) == expected
    assert {match.dialogue for match in matches} == {"1"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (["My bill is wrong.", "No."], ["Cancel my plan.", "Yes, a refund."]),
        (["My bill is wrong.", "No."], ["Cancel my plan.", "No."]),
        (["I want to pay my bill.", "No."], ["I want to cancel my plan.", "No."]),
        (["Where is order 1234?", "No."], ["Where is order 1284?", "No."]),
        (["Yes.", "Yes."], ["No.", "No."]),
    ],
)
def test_a_chat_with_the_same_script_and_id_is_new(first, second):
    old, new = ([*OPENING, f"user: {a}", *CLOSING, f"user: {b}"] for a, b in (first, second))
    assert set(matched(old, new)) == {(NEW, "1 (2)", None, None)}
    assert outcomes(matched(stored({"1": old, "1 (2)": new}), new)) == "k" * 8
    assert matched(stored({"1": old, "1 (2)": new}), [*new, "bot: Bye."])[-1].dialogue == "1 (2)"


def test_without_a_shared_id_more_must_be_the_same():
    old, new = ([*OPENING, f"user: My name is {n}.", *CLOSING] for n in ("Ann", "Bo"))
    assert set(outcomes(matched(old, new, "b.txt", made_up=True))) == {"n"}
    assert set(outcomes(matched(OPENING, new, "b.txt", made_up=True))) == {"n"}
    assert set(outcomes(matched(stored({"a.csv:1": old}), new, "b.csv:1"))) == {"n"}
    assert set(outcomes(matched(CALL, CALL, "2"))) == {"n"}
    assert set(outcomes(matched(CALL, CALL, "a.csv:1"))) == {"k"}


def test_a_long_dialogue_may_have_a_turn_rewritten():
    long = [f"{'AB'[n % 2]}: This is turn number {n}." for n in range(20)]
    assert outcomes(matched(edited(long, at3="B: [inaudible]"), long)) == "kkkc" + "k" * 16


def test_a_long_dialogue_is_not_doubled_for_a_minor_speaker():
    long = [f"{'AB'[n % 2]}: This is turn number {n}." for n in range(30)]
    old, new = edited(long, at3="C: Hm."), edited(long, at3="C: Me too!")
    assert outcomes(matched(old, new, "b.txt", made_up=True)).count("k") == 29


def test_chats_that_part_for_good_are_two():
    old, new = ([*CALL, *end] for end in (["A: Bye.", "B: Bye."], ["A: Oh, wait.", "B: What?"]))
    assert set(outcomes(matched(old, new))) == {"n"}


def test_an_earlier_version_is_known_and_a_persons_correction_stands():
    old = stored({"1": CALL})
    old[4] = StoredTurn(4, "1", said([CALL[4], "B: It is 417."]), is_edited=True)
    for text, outcome in [(CALL[4], "k"), ("B: It is 417.", "k"), ("B: It is four one six.", "r")]:
        assert outcomes(matched(old, edited(CALL, at4=text))) == f"kkkk{outcome}kk"


def test_a_dialogue_that_an_older_release_stored_in_pieces_is_not_doubled():
    old = stored({"1": CALL[:4], "1 (2)": CALL[4:]})
    assert outcomes(matched(old, [*CALL, "A: Bye."])) == "kkkkkkkn"


@pytest.mark.parametrize("seed", range(30))
def test_a_grown_dialogue_reads_in_the_new_order(seed):
    chance = random.Random(seed)
    words = ["Okay.", "Yes.", *(f"Sentence {n}." for n in range(6))]
    new = [f"A: {chance.choice(words)}" if n % 2 else f"B: Turn {n} of it." for n in range(40)]
    cuts = sorted(chance.sample(range(40), 4))
    old = new[cuts[0] // 2 : cuts[1]] + new[cuts[1] + 3 : max(cuts[3], cuts[1] + 8)]
    result = [[line] for line in [*old, None]]
    for line, match in zip(new, matched(old, new), strict=True):
        assert match.dialogue == "1"
        if match.outcome == NEW:
            result[-1 if match.before is None else match.before].insert(-1, line)
    assert [line for lines in result for line in lines][:-1] == new


def test_rows_without_dialogues_are_corrected_only_in_their_place():
    texts = ["I lost my card", "Yes", "Wher is my refund", "Yes", "Close my acount"]
    old = [StoredTurn(n, str(n + 1), [Said("", text)]) for n, text in enumerate(texts)]

    def lone(*new):
        return match_lone_rows(old, [Said("", text) for text in new])

    fixed = lone("I lost my card", "Yes", "Where is my refund?", "Yes", "Close my account", "Yes")
    assert outcomes(fixed) == "kkckcn" and fixed[-1].dialogue == "6"
    assert outcomes(lone("I lost my cards", "Where is my refund?")) == "nn"
    assert outcomes(lone("I lost my card", "Yes", "Open an account", "Yes")) == "kknk"
