"""Giving and undoing answers in Chromium."""

import pytest
from playwright.sync_api import expect

PHONE = (360, 700)


def test_keys_stay_fixed_and_the_suggestion_is_marked(tab, project):
    acts, suggestions = project.acts.names(), set()
    for key, act in zip("1234567890-=", acts, strict=True):
        row = tab.row
        assert tab.locator(".act .name").all_inner_texts() == acts
        suggestions.add(suggestion := tab.inner_text(".suggested .name"))
        assert suggestion == project.item(row).acts[0]
        tab.press(key, f"Saved {act}")
        assert project.item(row).act == act
    assert len(suggestions) > 1


def test_with_more_acts_than_keys_the_likeliest_come_first(visit, site, project):
    project.acts.add("thirteenth")
    tab = visit(site.serve(project))
    likeliest = project.item(tab.row).acts
    assert tab.locator(".act .name").all_inner_texts() == list(likeliest)
    tab.press("2", f"Saved {likeliest[1]}")


def test_typing_finds_an_act_and_adds_one_only_on_purpose(tab, project):
    tab.give("ynq", "Saved yes_no_question")
    tab.give("small talk", "Shift+Enter adds it")
    assert "small talk" not in project.acts.names()
    tab.press("Shift+Enter", "Saved small talk")
    tab.keyboard.type("/2nd")
    tab.press("Shift+Enter", "Saved 2nd")


def test_some_of_its_words_find_an_act_and_no_twin_is_offered(visit, site, small_project):
    tab = visit(site.serve(small_project(["a", "b"], ["card_arrival", "lost_or_stolen_card"])))
    tab.sees(".target", "")
    tab.give("lost card", "Saved lost_or_stolen_card")
    tab.keyboard.type("card arrival")
    assert tab.locator(".act .name").all_inner_texts() == ["card_arrival"]
    tab.press("Shift+Enter", "Saved card_arrival")


@pytest.mark.parametrize("typed", ["a", "/"])
def test_number_keys_work_after_backspace(tab, typed):
    tab.keyboard.type(typed)
    tab.keyboard.press("Backspace")
    tab.press("1", "Saved agreement")


def test_enter_and_space_do_not_repeat_a_click_on_skip(tab, project, own_answers):
    tab.click("#skip")
    tab.sees("#message", "Skipped")
    row = tab.row
    for key in ("Enter", "Space"):
        tab.keyboard.press(key)
    tab.give("thanks")
    assert project.item(row).act == "thanks" and len(own_answers()) == 2


def test_a_slow_double_click_labels_one_item_and_leaves_a_notice(tab, own_answers):
    seen = [("#message", "Saved"), ("#notice", "count as one"), ("#message", "Saved")]
    tab.click_at_times(".act", [0, 0.3, 0.9], seen)
    assert len(own_answers()) == 2


def test_the_notice_of_a_dropped_key_stays_until_it_is_dismissed(tab, own_answers):
    row = tab.row
    with tab.hanging("answer"):
        tab.keyboard.type("12")
    tab.sees("#message", "Saved agreement")
    assert own_answers() == {row: "agreement"}
    tab.press("3", "Saved")
    tab.sees("#notice", "was not used: the server had not replied yet")
    tab.keyboard.press("Escape")
    expect(tab.locator("#notice")).to_be_hidden()


def test_left_and_right_only_move_among_earlier_answers(tab, own_answers):
    first = tab.row
    tab.give("thanks")
    second = tab.row
    tab.press("ArrowRight", "Skipped")
    waiting = tab.row
    for key, row in [("Up", second), ("Left", first), ("Right", second)]:
        tab.keyboard.press(f"Arrow{key}")
        tab.shows(row)
    for _ in range(2):
        tab.press("ArrowRight", "no more")
    tab.keyboard.press("ArrowDown")
    tab.shows(waiting)
    assert own_answers() == {first: "thanks", second: None}


def test_from_no_acts_to_the_end_with_markup_as_text(visit, site, small_project):
    markup = "<img src=x onerror=alert(1)><b>bold</b>"
    project = small_project([markup, "long" * 200], speaker=markup)
    tab = visit(site.serve(project, name=markup), size=PHONE)
    tab.sees("#acts", "No acts yet")
    tab.give(markup)
    tab.sees("#conversation", markup)
    assert tab.locator("main img, main b, nav img").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    tab.click(".act")
    tab.sees("#empty", "All done: 2 labelled")
    assert [hit.act for hit in project.search(by=markup).hits] == [markup] * 2


def test_on_a_phone_nothing_is_cut_off_or_out_of_view(visit, site, project):
    long_names = [f"request_for_information_about_the_customers_account_{n}" for n in "ab"]
    project.acts.rename("agreement", long_names[0])
    project.acts.rename("answer", long_names[1])
    tab = visit(site.serve(project, name="Maximiliana Featherstonehaugh"), size=PHONE)
    row = tab.row
    tab.press("1", "Saved")
    tab.press("ArrowRight", "Skipped")
    tab.locator("#hits button").last.click()
    tab.shows(row)
    expect(tab.locator(".target")).to_be_in_viewport(ratio=0.9)
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    are_whole = "names => names.every(name => name.scrollWidth <= name.clientWidth)"
    assert tab.locator(".act .name, #counts .name, .tag").evaluate_all(are_whole)


def test_a_phone_on_its_side_shows_the_utterance_skip_and_undo(tab):
    tab.press("1", "Saved")
    for width, height in [(667, 320), (844, 390), (932, 430)]:
        tab.set_viewport_size({"width": width, "height": height})
        for part in (".target .text", ".act >> nth=0", "#skip", "#undo", "#message", "#next-undo"):
            expect(tab.locator(part)).to_be_in_viewport(ratio=0.95)
        assert tab.evaluate("document.documentElement.scrollWidth") == width


def test_right_to_left_punctuation_ends_on_the_left(visit, site, small_project):
    tab = visit(site.serve(small_project(["מה שלומך?", "הכול בסדר!"], ["שאלה?"])))
    tab.sees(".target", "")
    tab.press("1", "Saved")
    ends_on_the_left = """element => {
        const left = (offset) => {
            const range = new Range();
            range.setStart(element.firstChild, offset);
            range.setEnd(element.firstChild, offset + 1);
            return range.getBoundingClientRect().left;
        };
        return left(element.firstChild.length - 1) < left(0);
    }"""
    for place in (".target .text", ".act .name", "#hits .name", "#hits .tag", "#message bdi"):
        assert tab.locator(place).last.evaluate(ends_on_the_left), place
