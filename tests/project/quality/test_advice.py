import pytest

from activedac.project.quality.advice import advise

SETTLED = [[100, None, 0.3], [200, 0.99, 0.3], [300, 0.99, 0.3], [400, 0.99, 0.3]]
GOOD = {
    "readings": SETTLED,
    "act_counts": {"question": 150, "answer": 260},
    "estimate": {"accuracy": 0.9, "judged": 40},
    "remaining": 1000,
}


def advice(**changes):
    return advise(**GOOD | changes)


def test_advice_to_stop_says_what_it_rests_on():
    found = advice()
    assert found.stop
    for part in ("You could stop", "400 labels", "kappa of 0.99", "90%", "40 random items"):
        assert part in found.text


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        (
            {"act_counts": {"question": 150, "answer": 260, "thanks": 0}},
            "no label yet for 'thanks'",
        ),
        ({"act_counts": {}}, "nothing is labelled"),
        ({"readings": [[labels, 0, 0] for labels in (100, 200, 300, 400)]}, "kappa of 0.00"),
        ({"readings": SETTLED[:2]}, "too few"),
        ({"estimate": {"accuracy": 0.28, "judged": 40}}, "only 28%"),
        ({"remaining": 0}, "Nothing is left"),
    ],
)
def test_one_bad_sign_is_enough_to_withhold_it(changes, reason):
    found = advice(**changes)
    assert not found.stop
    assert "could stop" not in found.text
    assert reason in found.text


def test_it_is_withdrawn_when_the_model_changes_again():
    counts = {"question": 250, "answer": 260}
    assert advice(act_counts=counts).stop
    assert not advice(act_counts=counts, readings=[*SETTLED, [500, 0.9, 0.3]]).stop


@pytest.mark.parametrize("answers", [100, 900], ids=["labels withdrawn", "labels not yet checked"])
def test_readings_of_another_set_of_labels_do_not_count(answers):
    assert not advice(act_counts={"question": 150, "answer": answers}).stop


def test_it_names_the_rule_that_holds_and_what_is_not_known():
    falling = [[100, None, 0.4], [200, 0.9, 0.05], [300, 0.9, 0.05], [400, 0.9, 0.05]]
    text = advice(readings=falling, estimate=None, act_counts={"a": 400, "b": 3}).text
    assert "5.0% of predictions were close calls, down from 40.0%" in text
    assert "Accuracy has not been estimated" in text
    assert "fewer than 10 labels for 'b'" in text
