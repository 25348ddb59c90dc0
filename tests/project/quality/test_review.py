import numpy as np

from activedac.project.quality.review import review_order


def test_swapped_labels_come_first_with_the_right_act_suggested(snapshot_of, demo_corpus, rng):
    truth, acts = demo_corpus.acts, demo_corpus.acts.copy()
    rows = rng.permutation(len(truth))[:1000]
    for row in rows[:100]:
        acts[row] = rng.choice(sorted(set(truth) - {truth[row]}))
    order = review_order(snapshot_of((row, "ann", acts[row]) for row in rows))
    assert sorted(order["row"]) == sorted(rows)
    found = order[:200][order["row"][:200].isin(rows[:100])]
    assert len(found) >= 80
    assert np.mean(found["suggestion"] == truth[found["row"]]) > 0.6


def test_disputes_come_first_and_decisions_never_again(snapshot_of, demo_corpus):
    truth = demo_corpus.acts
    answers = [(row, "ann", truth[row]) for row in range(300)]
    answers += [(5, "bo", "other"), (6, "bo", "other"), (7, "bo", truth[7]), (8, "bo", "")]
    order = review_order(snapshot_of(answers, reviewed=np.array([6, 9])))
    assert order["row"][0] == 5
    assert order["reason"].tolist() == ["disputed"] + ["doubtful"] * 297
    assert not {6, 9} & set(order["row"])


def test_a_second_person_who_agrees_lowers_the_doubt(snapshot_of, demo_corpus):
    answers = [(row, "ann", demo_corpus.acts[row]) for row in range(300)]
    row, _, _, doubt = review_order(snapshot_of(answers)).iloc[0]
    confirmed = review_order(snapshot_of([*answers, (row, "bo", demo_corpus.acts[row])]))
    assert confirmed.set_index("row")["doubt"][row] < doubt


def test_it_works_before_there_is_a_model(snapshot_of):
    assert review_order(snapshot_of([])).empty
    order = review_order(snapshot_of([(0, "ann", "x"), (1, "ann", "x"), (1, "bo", "y")]))
    assert order.values.tolist() == [[1, "disputed", "", 0], [0, "doubtful", "", 0]]
