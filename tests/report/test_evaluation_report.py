import json

import pandas as pd
import pytest

from activedac import DialogueActClassifier, UserError
from activedac.report.evaluation.api import evaluate
from activedac.report.evaluation.tables import weak_acts

ASK, TELL = "<script>质问</script>", "=tell"
SEEN = pd.DataFrame({"text": ["Is it far?", "It is far."] * 5, "act": [ASK, TELL] * 5})
NEW = pd.DataFrame(
    {
        "dialogue": [1, 2, 2, 2, 2, 2, 2],
        "text": [
            "It is one.",
            "It is two.",
            "It is 3.",
            "It is 4.",
            "Is <i>?",
            "It is 5.",
            "It 6.",
        ],
        "act": [TELL, "", "", "", TELL, "", ""],
    }
)


@pytest.fixture(scope="module")
def classifier():
    return DialogueActClassifier(before=0).fit(SEEN, SEEN["act"])


def test_the_files_hold_the_scores_and_users_text_stays_text(classifier, tmp_path):
    evaluation = evaluate(classifier, NEW, out=tmp_path)
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert scores.items() >= evaluation.scores.items()
    assert (scores["accuracy"], scores["utterances"], scores["overlap"]) == (0.5, 2, 0)
    acts = pd.read_csv(tmp_path / "acts.csv")
    assert acts[["recall", "support"]].fillna(-1).to_numpy().tolist() == [[0.5, 2], [-1, 0]]
    assert not acts["act"].str.startswith("=").any()
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<script>" not in page and "<i>" not in page and "质问" in page
    assert "&#39;is" in page.split("Strongest cues")[1].split("</table>")[0]
    in_context = [text in page for text in NEW["text"].str.replace("<i>", "&lt;i&gt;")]
    assert in_context == [False, False, True, True, True, True, False]


def test_the_weakest_act_comes_first_with_its_confusions_and_examples(classifier, tmp_path):
    rows = {"text": ["Is it far?!"] * 4 + ["It is far!"] * 2, "act": [ASK] * 3 + [TELL] * 3}
    rows["text"] += ["Is it far?!"] * 3
    rows["act"] += [ASK] * 3
    weakest, other = weak_acts(evaluate(classifier, rows, out=tmp_path), 5)
    assert (weakest["Act"], weakest["taken_for"]) == (TELL, f"{ASK} (1)")
    assert (other["taken_for"], other["given_to"]) == ("", f"{TELL} (1)")
    assert [example["text"] for example in weakest["examples"]] == ["Is it far?!"]
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "resampling the 9 rows" in page and "dialogue" not in page
    assert "resampling 9 rows" in (tmp_path / "table.tex").read_text("utf-8")


def test_training_data_earns_a_warning(classifier, tmp_path):
    with pytest.warns(UserWarning, match="trained on 10 of its 10"):
        evaluate(classifier, SEEN, out=tmp_path)
    assert "overlaps" in (tmp_path / "report.html").read_text("utf-8")


def test_an_edited_file_stops_all_writing(classifier, tmp_path):
    evaluate(classifier, NEW, out=tmp_path)
    evaluate(classifier, NEW, out=tmp_path)
    (tmp_path / "acts.csv").write_text("my notes")
    (tmp_path / "scores.json").unlink()
    with pytest.raises(UserError, match="force"):
        evaluate(classifier, NEW, out=tmp_path)
    assert not (tmp_path / "scores.json").exists()
    evaluate(classifier, NEW, out=tmp_path, force=True)
    assert (tmp_path / "acts.csv").read_text().startswith("act,precision")
