"""Undo takes back the last thing that was done in this tab, and never another answer."""

import re

import pytest
from playwright.sync_api import expect


@pytest.fixture
def answered(tab):
    """Ana's first answer, which only an undo of its own may take back."""
    row = tab.row
    tab.give("thanks")
    return {row: "thanks"}


def test_undo_says_first_what_it_takes_back_also_after_a_reload(
    tab, project, answered, own_answers
):
    (row,) = answered
    tab.keyboard.press("ArrowUp")
    tab.shows(row)
    tab.give("apology", "Corrected to apology")
    tab.sees("#next-undo", f"Undo takes back: Answered 'apology' for “{project.item(row).text}")
    tab.press("Control+z", "Undone: Answered 'apology'")
    assert own_answers() == answered
    tab.reload()
    tab.sees("#next-undo", "Answered 'thanks'")
    tab.sees("#hits", "thanks")
    tab.press("ArrowLeft", "Undone: Answered 'thanks'")
    assert tab.row == row and own_answers() == {}
    tab.press("ArrowLeft", "Nothing to undo")

    tab.press("Control+Shift+z", "Redone: Answered 'thanks'")
    assert tab.row != row and own_answers() == answered
    tab.click("#redo")
    tab.sees("#hits", "apology")
    tab.press("Control+Shift+z", "Nothing to redo")
    tab.button("History").click()
    steps = ["Redone: .*apology", "Redone: .*thanks", "Undone: .*thanks", "Undone: .*apology"]
    expect(tab.locator("#changes li")).to_have_text(
        [re.compile(step) for step in [*steps, "apology", "thanks"]]
    )


def test_after_a_split_and_a_join(tab, project, answered, own_answers):
    tab.search("man next to me")
    whole = tab.row
    tab.click("#split")
    tab.locator("#words button").nth(2).click()
    tab.sees("#message", "Split in two")
    part = tab.row
    tab.press("Control+j", "Joined")
    tab.press("Control+z", "Undone: Joined")
    tab.shows(part)
    tab.press("Control+z", "Undone: Split")
    tab.shows(whole)
    assert own_answers() == answered and project.progress()["progress"]["total"] == 1247


@pytest.mark.parametrize(
    ("button", "fields"), [("Merge", {"other": "statement"}), ("Remove", {})], ids=str
)
def test_after_a_merge_or_a_removal(tab, project, answered, own_answers, button, fields):
    before = list(project.acts)
    tab.menu("Tag set")
    tab.edit_act("opinion", button, **fields)
    tab.keyboard.press("Escape")
    tab.press("Control+z", f"Undone: {button}d 'opinion'")
    tab.sees("#acts", "opinion")
    assert list(project.acts) == before and own_answers() == answered


def test_a_new_act_goes_with_the_answer_that_added_it(tab, project, answered, own_answers):
    tab.keyboard.type("small talk")
    tab.press("Shift+Enter", "Saved small talk")
    tab.press("Control+z", "Undone")
    assert "small talk" not in project.acts.names() and own_answers() == answered


def test_after_giving_a_row_the_act_that_it_has(tab, answered, own_answers):
    tab.give("apology")
    before = own_answers()
    tab.locator("#hits button").last.click()
    tab.shows(*answered)
    tab.give("thanks")
    tab.press("Control+z", "Undone: Answered 'thanks'")
    assert own_answers() == before


def test_each_tab_has_its_own_undo(tab, visit, site, answered, own_answers):
    with tab.context.expect_page() as opened:
        tab.evaluate("void open(location.href)")  # As a duplicate does, it copies the storage.
    second = type(tab)(opened.value)
    second.sees(".target", "")
    second.press("Control+z", "Nothing to undo in this tab")
    row = second.row
    second.give("apology")
    tab.press("Control+z", "Undone: Answered 'thanks'")
    assert own_answers() == {row: "apology"}


def test_while_an_earlier_answer_is_open_undo_asks_first(tab, answered, own_answers):
    tab.give("apology")
    tab.locator("#hits button").last.click()
    tab.shows(*answered)
    tab.keyboard.press("Control+z")
    tab.sees("#confirm-reason", "not about the open utterance: Answered 'apology'")
    tab.keyboard.press("Escape")
    expect(tab.locator("#confirm-dialog")).to_be_hidden()
    assert len(own_answers()) == 2
    tab.click("#undo")
    tab.click("#confirm")
    tab.sees("#message", "Undone: Answered 'apology'")
    assert own_answers() == answered


def test_in_a_search_box_undo_edits_only_the_text(tab, answered, own_answers):
    tab.keyboard.type("x")
    tab.keyboard.press("Backspace")
    tab.press("ArrowLeft", "Nothing was undone")
    tab.press("Control+z", "Nothing was undone")
    expect(tab.locator("#search")).to_have_value("x")
    tab.keyboard.press("Control+k")
    tab.press("Control+z", "Nothing was undone")
    assert own_answers() == answered


def test_an_import_is_no_part_of_a_tabs_undo(tab, project, answered, own_answers, tmp_path):
    hits = project.search(status="unanswered", limit=4).hits
    rows = {hit.row: hit.id for hit in hits if hit.row != tab.row}
    (sheet := tmp_path / "sheet.csv").write_text(
        "id,act\n" + "".join(f"{id_},request\n" for id_ in rows.values())
    )
    project.import_sheet(sheet, "ana")
    tab.press("Control+z", "Undone: Answered 'thanks'")
    tab.press("Control+z", "Nothing to undo in this tab")
    assert own_answers() == dict.fromkeys(rows, "request")


def test_the_page_follows_an_undo_by_command(tab, project, answered):
    project.undo("ana")
    tab.catch_up()
    tab.sees("#message", "undone elsewhere")
    tab.press("Control+z", "Nothing to undo")


def test_a_double_click_undoes_once(tab, answered, own_answers):
    tab.give("apology")
    tab.click_at_times("#undo", [0, 0.3], [("#message", "Undone"), ("#notice", "count as one")])
    assert own_answers() == answered


def test_presses_are_not_saved_up_while_the_server_hangs(tab, answered, own_answers):
    tab.give("apology")
    with tab.hanging("undo"):
        for key in ("Control+z", "Control+z", "ArrowLeft"):
            tab.keyboard.press(key)
        tab.sees("#notice", "the server had not replied yet")
    tab.sees("#message", "Undone: Answered 'apology'")
    tab.press("Control+Shift+z", "Redone: Answered 'apology'")
    assert len(own_answers()) == 2


def test_an_undo_whose_reply_was_lost_is_not_made_twice(tab, answered, own_answers):
    tab.give("apology")
    tab.lose_reply("undo")
    tab.route("**/heartbeat*", lambda route: route.abort())
    tab.press("Control+z", "isn't answering")
    tab.press("Control+z", "Nothing was undone")
    assert own_answers() == answered


def test_an_undo_that_would_lose_later_work_says_why(tab, project):
    tab.keyboard.type("small talk")
    tab.press("Shift+Enter", "Saved small talk")
    project.answer(row := tab.row, "small talk", "ben")
    tab.press("Control+z", "later answers by 'ben'")
    assert project.item(row).act == "small talk" and project.search(by="ana").total == 1


def test_a_review_goes_on(reviewer):
    tab, project = reviewer
    row = tab.row
    tab.press("2", "statement")
    tab.sees("#place", "Review: 2 of 3")
    tab.press("Control+z", "Undone: Decided")
    tab.sees("#place", "Review: 1 of 3")
    assert tab.row == row and not project.item(row).decided


def test_a_search_goes_on(tab):
    tab.search("sorry")
    row = tab.row
    tab.give("request", "request")
    tab.press("Control+z", "Undone")
    expect(tab.locator("#find")).to_have_value("sorry")
    assert tab.row == row and "request" not in tab.inner_text("#hits .shown")


def test_arrows_change_nothing_after_a_list_has_closed_by_itself(tab, answered, own_answers):
    tab.search("man next to me")
    answered[tab.row] = "request"
    tab.give("request", "request")
    tab.sees("#place", "Dialogue")
    tab.press("ArrowRight", "The list has ended")
    tab.keyboard.press("ArrowLeft")
    tab.sees("#place", "Your answers: 1 of 2")
    tab.give("request", "request")
    tab.press("ArrowRight", "The list has ended")
    assert own_answers() == answered
    tab.keyboard.press("Escape")
    tab.sees("#skip kbd", "→")
    tab.press("ArrowRight", "Skipped")
