from hypothesis import given
from hypothesis import strategies as st

from activedac.dialogue import Utterances
from activedac.models.groups import holdout_groups


def test_a_copy_of_a_dialogue_shares_its_group_whatever_its_case_and_spacing():
    texts = ["Hi there", "Bye", "hi  THERE ", "bye", "Bye", "Hi there"]
    assert holdout_groups(Utterances.of(texts, "aabbcc")).tolist() == [0, 0, 0, 0, 1, 1]


def test_utterances_that_stand_alone_are_never_grouped():
    assert holdout_groups(Utterances.of(["yes", "yes", "no", "yes"])).tolist() == [0, 1, 2, 3]


@given(st.lists(st.tuples(st.sampled_from("abA"), st.integers(0, 5)), max_size=14))
def test_rows_share_a_group_only_within_a_dialogue_or_between_copies(rows):
    texts, dialogues = [text for text, _ in rows], [dialogue for _, dialogue in rows]
    script = {key: "".join(text.lower() for text, d in rows if d == key) for key in dialogues}
    groups = holdout_groups(Utterances.of(texts, dialogues))
    for first, group in zip(dialogues, groups, strict=True):
        for second, other in zip(dialogues, groups, strict=True):
            copies = script[first] == script[second] and len(script[first]) > 1
            assert (group == other) == (first == second or copies)
