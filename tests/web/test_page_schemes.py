"""Dimensions, codes for one speaker, and several acts at once, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from activedac.readers import ReadOptions

CODEBOOK = """dimension,act,speaker,several
move,question,customer,no
move,other,customer,no
topics,price,customer,yes
topics,delivery,customer,yes
topics,other,customer,yes
reply,offer,agent,no
reply,other,agent,no
"""


@pytest.fixture
def shop(small_project, tmp_path):
    """Rows 0 and 3 have two dimensions, row 1 has one, and row 2 is context."""
    (codebook := tmp_path / "codebook.csv").write_text(CODEBOOK)
    texts = ["What does it cost", "Ten pounds", "Please hold", "When does it come"]
    return small_project(texts, codebook, ["customer", "agent", "robot", "customer"])


@pytest.fixture
def last_item(visit, site, shop):
    """Ana's page at row 3, after Ben has answered the others."""
    shop.answer(0, {"move": "other", "topics": ["price"]}, "ben")
    shop.answer(1, "other", "ben")
    tab = visit(site.serve(shop))
    tab.shows(3)
    return tab


def act_names(tab):
    return tab.locator(".act .name").all_inner_texts()


def test_dimensions_are_asked_in_turn_and_saved_as_one_change(last_item, shop):
    tab = last_item
    assert act_names(tab) == ["question", "other"]
    tab.keyboard.type("1")
    assert act_names(tab) == ["price", "delivery", "other"]
    tab.keyboard.type("1323")
    tab.keyboard.type("refund")
    tab.keyboard.press("Shift+Enter")
    assert tab.locator("[aria-pressed=true].act").count() == 3 and shop.item(3).labels == {}
    tab.press("Enter", "Saved question, delivery+price+refund")
    assert shop.item(3).labels == {"move": "question", "topics": "delivery+price+refund"}
    tab.sees("#empty", "All done: 3 labelled")

    tab.press("Control+z", "Undone")
    assert shop.item(3).labels == {} and "refund" not in shop.acts.names()
    tab.keyboard.type("2")
    tab.press("Enter", "Enter again means none of these")
    tab.press("Enter", "Saved other, none")


def test_halfway_through_an_item_undo_takes_back_only_the_last_choice(last_item, shop):
    tab = last_item
    tab.search("pounds")
    tab.press("1", "Corrected to offer")
    tab.keyboard.type("112")
    tab.sees("#next-undo", "Your last choice for this item")
    tab.keyboard.press("Control+z")
    assert tab.locator("#questions .tag").all_inner_texts() == ["question", "price"]
    tab.keyboard.press("Shift+ArrowLeft")
    tab.keyboard.type("2")
    tab.press("Enter", "Saved other, price")
    assert shop.item(1).act == "offer"


def test_a_review_shows_each_dimensions_answers_and_decides_them_together(last_item, shop):
    tab = last_item
    shop.answer(0, {"move": "other", "topics": ["delivery"]}, "cem")
    tab.menu("Review")
    tab.sees("#questions [data-dimension=topics]", "disputed")
    tab.sees("#verdicts", "cem other")
    tab.keyboard.press("Enter")
    tab.sees("#verdicts", "cem delivery")
    tab.keyboard.type("refund")
    tab.keyboard.press("Shift+Enter")
    tab.press("Enter", "Corrected to other, price+refund")
    assert shop.item(0).decided and shop.item(0).labels["topics"] == "price+refund"
    shop.undo("ana")
    assert not shop.item(0).decided and "refund" not in shop.acts.names()


def test_namesakes_in_two_dimensions_are_counted_found_and_edited_apart(last_item, shop):
    tab = last_item
    for dimension, text in [("move", "What does it cost"), ("reply", "Ten pounds")]:
        tab.locator(f"#counts [data-dimension={dimension}][data-act=other]").click()
        expect(tab.locator("#hits .name")).to_have_text([text])
        tab.click("#close-list")
    tab.search("hold")
    tab.sees("#acts", "only context")
    expect(tab.locator("#skip")).to_be_disabled()

    tab.menu("Tag set")
    editor = tab.locator("#act-editors details").last
    editor.locator("summary").click()
    editor.locator(".remove").click()
    tab.sees("#tag-set-outcome", "Removed 'other'")
    assert shop.acts.of("reply").names() == ["offer"] and shop.item(0).act == "other"


def test_after_a_dimension_is_added_only_that_one_is_asked(visit, site, small_project):
    project = small_project(["Is it late"], ["question"])
    project.answer(0, "question", "ben")
    tab = visit(site.serve(project))
    tab.menu("Tag set")
    tab.get_by_text("Add a dimension").click()
    tab.fill("#add-dimension [name=name]", "tone")
    tab.keyboard.press("Enter")
    tab.sees("#tag-set-outcome", "Added the dimension")
    tab.edit_act("tone", "Rename", to="mood")
    tab.keyboard.press("Escape")
    tab.sees("#questions [aria-current]", "mood")
    tab.give("calm")
    assert project.item(0).labels == {"act": "question", "mood": "calm"}

    tab.menu("Tag set")
    tab.edit_act("mood", "Remove this dimension")
    assert [one.name for one in project.dimensions] == ["act"]


def test_48_acts_on_a_phone(visit, site, small_project, tmp_path):
    rows = "".join(f"intent_number_{n},yes\n" for n in range(48))
    (codebook := tmp_path / "codebook.csv").write_text(f"act,several\n{rows}")
    project = small_project(["One thing", "Another thing"], codebook)
    tab = visit(site.serve(project), size=(360, 700))
    row = tab.row
    last = tab.locator(".act").last
    last.click()
    tab.keyboard.type("1")
    for part in (last, *map(tab.locator, (".target .text", "#questions", "#done", "#skip"))):
        expect(part).to_be_in_viewport(ratio=0.9)
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    tab.click("#done")
    tab.sees("#message", "Saved")
    assert project.item(row).act == "intent_number_0+intent_number_47"
    tab.sees("#done", "None of these")
    assert tab.locator(".current").count() == 0


def test_with_guesses_an_item_of_the_random_sample_shows_no_suggestion(visit, site, small_project):
    guessed = {"columns": {"llm": "question"}, "options": ReadOptions(guess_column="llm")}
    project = small_project(
        ["Is it late", "Is it far"], ["statement", "question"], **guessed, audit=1
    )
    tab = visit(site.serve(project))
    tab.sees(".target", "")
    tab.keyboard.press("Enter")
    tab.keyboard.press("Control+y")
    tab.sees("#reasons", "no suggestion")
    assert tab.locator(".suggested, .selected").count() == 0 and project.annotators() == []
    reply = tab.request.post(f"{site.url}api/next", data={"tab": "another"}).json()
    assert not re.search("random|audit|llm", json.dumps(reply["item"]))


def test_the_menu_opens_the_measures_and_compares_groups(visit, site, small_project):
    texts = [f"Is it number {n}" for n in range(12)]
    years = {"year": ["spring", "autumn"] * 6}
    project = small_project(texts, ["question", "statement"], columns=years, audit=1)
    for row in range(12):
        project.answer(row, "statement" if row % 3 else "question", "ben")
    tab = visit(site.serve(project))
    tab.menu("Measures")
    expect(tab.locator("#report body")).to_contain_text("statement")
    assert "spring" not in tab.inner_text("#report body")
    tab.select_option("#compare", "year")
    expect(tab.locator("#report body")).to_contain_text("spring")
