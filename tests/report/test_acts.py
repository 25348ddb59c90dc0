import numpy as np

from activedac.report.acts import confusion_table, per_act_table
from activedac.report.labels import figure_labels, label_key

COUNTS = np.array([[1, 0, 1], [2, 6, 0], [0, 0, 0]])


def test_the_weakest_act_comes_first_and_an_undefined_score_is_no_number():
    assert per_act_table(COUNTS, "abc").values.tolist() == [
        ["a", "2", "33.3", "50.0", "40.0"],
        ["b", "8", "100.0", "75.0", "85.7"],
        ["c", "0", "0.0", "–", "0.0"],
    ]


def test_a_long_name_breaks_at_its_underscores():
    (label,) = figure_labels(["balance_not_updated_after_bank_transfer"], "act").values()
    assert label == "balance_not_updated_\nafter_bank_transfer"


def test_confusions_are_shares_of_a_row_and_long_names_are_numbered():
    table = confusion_table(COUNTS, "abc")
    assert (table.headings, table.shares) == (["b", "a", "others"], [[75, 25, 0], [0, 50, 50]])
    assert confusion_table(COUNTS, ["question", "b", "c"]).headings == ["1", "2", "others"]


def test_figures_show_a_name_whole_or_number_it():
    alike = [f"request for information about {topic}" for topic in ("fares", "times")]
    labels = figure_labels(["質問", "प्रश्न", "👍", "שאלה", "long " * 40, *alike], "act")
    assert list(labels.values())[:5] == [f"act {number}" for number in range(1, 6)]
    assert [labels[name].replace("\n", " ") for name in alike] == alike
    assert "“act 2” is प्रश्न." in label_key(labels) and "fares" not in label_key(labels)
