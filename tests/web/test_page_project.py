"""Search, the tag set, splitting, more data, the report and exports in Chromium."""

import pandas as pd
from playwright.sync_api import expect

from activedac.project import Project


def test_correcting_a_hit_leads_to_the_next_and_the_last_ends_the_search(tab, project):
    hits = [hit.row for hit in project.search("sorry").hits]
    project.answer(hits[0], "thanks", "ben")
    tab.keyboard.press("Control+k")
    tab.keyboard.type("SÓRRY")
    tab.keyboard.press("Enter")
    tab.shows(hits[0])
    tab.sees("#verdicts", "ben thanks")
    tab.give("apology", "Corrected to apology")
    tab.sees("#place", f"Search for “SÓRRY”: 2 of {len(hits)}")
    assert tab.row == hits[1] and project.item(hits[0]).act == "apology"

    tab.locator("#hits button").last.click()
    tab.shows(hits[-1])
    tab.give("request", "request")
    expect(tab.locator("#find")).to_have_value("")
    tab.sees("#place", "Dialogue")
    assert project.item(hits[-1]).act == "request"


def test_filters_by_person_and_exact_act_lose_no_hit(tab, project):
    tab.click("#find")
    tab.select_option("[name=by]", "earlier")
    tab.sees("#list-size", "120")
    for count in (100, 120):
        tab.click("#more")
        expect(tab.locator("#hits button")).to_have_count(count)
    expect(tab.locator("#more")).to_be_hidden()
    tab.select_option("#filters [name=act]", "agreement")
    expected = project.search(act="agreement").total
    expect(tab.locator("#hits .tag")).to_have_text(["agreement"] * expected)


def test_hits_that_stop_matching_do_not_hide_later_ones(tab, project):
    unanswered = [hit.row for hit in project.search(status="unanswered", limit=51).hits]
    tab.click("#find")
    tab.select_option("[name=status]", "unanswered")
    tab.locator("#hits button").nth(49).click()
    tab.shows(unanswered[49])
    tab.give("thanks")
    assert tab.row == unanswered[50]


def test_more_rows_like_an_act(tab, project):
    tab.locator("#counts button", has_text="thanks").click()
    tab.button("More like this").click()
    tab.sees("#place", "Rows like “thanks”: 1 of")
    row = tab.row
    assert row == project.like("thanks", annotator="ana").hits[0].row
    tab.give("thanks")
    tab.sees("#place", ": 2 of")
    assert project.item(row).annotator == "ana"


def test_every_change_to_the_tag_set(tab, project):
    counts = {act.name: act.count for act in project.acts}
    tab.menu("Tag set")
    tab.fill("#new-act", "complaint")
    tab.keyboard.press("Enter")
    tab.sees("#act-editors", "complaint")
    codebook = b"act,description\nrequest,Asks for something to be done\n"
    tab.set_input_files("#codebook", {"name": "acts.csv", "mimeType": "", "buffer": codebook})
    tab.sees("#act-editors", "Asks for something")
    tab.edit_act(
        "complaint", "Save", description="Says what is wrong", examples="It broke.\nToo slow."
    )
    tab.edit_act("thanks", "Rename", to="gratitude")
    tab.edit_act("opinion", "Merge", other="statement")
    tab.edit_act("greeting", "Split", into="hello, goodbye")
    tab.edit_act("apology", "Remove")
    assert "apology" not in project.acts.names()
    tab.click("#undo-act")
    tab.sees("#act-editors", "apology")
    counts["gratitude"] = counts.pop("thanks")
    counts["statement"] += counts.pop("opinion")
    del counts["greeting"]
    assert {act.name: act.count for act in project.acts} == counts | dict.fromkeys(
        ["complaint", "hello", "goodbye"], 0
    )

    tab.keyboard.press("Escape")
    tab.keyboard.type("compl")
    tab.sees("#meaning", "complaint: Says what is wrong It broke. Too slow.")


def test_splitting_a_turn_at_a_word_and_joining_it(visit, site, small_project):
    project = small_project(["🙂 Fine, thanks. 你好吗"], ["answer", "question"])
    tab = visit(site.serve(project))
    tab.sees(".target", "Fine")
    tab.keyboard.press("Control+s")
    tab.sees("#words", "Fine")
    tab.keyboard.press("ArrowRight")
    tab.press("Enter", "Split in two")
    expect(tab.locator(".text")).to_have_text(["🙂 Fine,", "thanks. 你好吗"])
    tab.press("1", "Saved answer: 🙂 Fine,")
    tab.click("#split")
    tab.get_by_role("button", name="你").click()
    expect(tab.locator(".target .text")).to_have_text("thanks.")
    tab.keyboard.press("Control+j")
    tab.sees("#confirm-reason", "sets aside 1 answer")
    tab.press("Enter", "Joined")
    tab.sees(".target", "thanks. 你好吗")


def test_correcting_the_text_and_the_speaker_by_keyboard(visit, site, small_project):
    project = small_project(["I sea <b>it</b>."], ["statement"])
    tab = visit(site.serve(project))
    tab.sees(".target", "I sea")
    tab.keyboard.press("F2")
    tab.sees("#correct-title", "")
    tab.keyboard.press("Control+a")
    tab.keyboard.type("I see 1.")
    tab.keyboard.press("Tab")
    tab.keyboard.type("B")
    tab.press("Enter", "Corrected: I see 1.")
    tab.sees(".target .original", "Originally “I sea <b>it</b>.” by A")
    assert (project.item(0).text, project.item(0).speaker) == ("I see 1.", "B")
    tab.press("Control+z", "Undone: Corrected")
    tab.press("Control+Shift+z", "Redone: Corrected")

    tab.press("1", "Saved statement: I see 1.")
    tab.keyboard.press("ArrowUp")
    tab.click("#edit")
    tab.click("#restore")
    tab.button("Save").click()
    tab.sees("#hits", "I sea")
    item = project.item(0)
    assert (item.speaker, item.original_text, item.act) == ("A", None, "statement")


def test_adding_files_while_labelling(tab, project):
    row = tab.row
    files = {"new.csv": b"speaker,text\nA,Zebras again?\nB,Yes.\n", "photo.csv": b"\0\0\0"}
    tab.menu("Add data")
    tab.set_input_files(
        "#data-files", [{"name": n, "mimeType": "text/csv", "buffer": b} for n, b in files.items()]
    )
    tab.sees("#data-outcomes .error", "photo.csv was not added")
    tab.sees("#data-outcomes li:first-child", "2 utterances")
    tab.sees("#progress", "of 1,249")
    assert tab.row == row and project.search("zebras").total == 1
    tab.keyboard.press("Escape")
    tab.sees("#next-undo", "Added")
    tab.press("Control+z", "Undone: Added")
    assert project.search("zebras").total == 0


def test_the_report_and_the_exports(tab, tmp_path):
    def downloaded(start):
        with tab.expect_download() as download:
            start()
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        return path

    row = tab.row
    tab.give("thanks")
    tab.menu("Status and report")
    expect(tab.locator("#report body")).to_contain_text("earlier")
    fit = "boxes => boxes.map(box => box.scrollWidth <= box.clientWidth)"
    assert set(tab.locator("#report, #report .scroll").evaluate_all(fit)) == {True}
    assert "earlier" in downloaded(tab.button("Download").click).read_text(encoding="utf-8")
    tab.click("#report h1")
    tab.keyboard.press("Escape")
    expect(tab.locator("#report")).to_be_hidden()

    tab.keyboard.press("Control+e")
    table = pd.read_csv(downloaded(lambda: tab.keyboard.press("1")))
    assert (table.act[row], table.annotator[row]) == ("thanks", "ana")
    tab.click("#export")
    with Project.open(downloaded(lambda: tab.keyboard.press("4"))) as copy:
        assert copy.item(row).act == "thanks"
