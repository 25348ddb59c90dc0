"""Names, and what a page does when other people or the server change things."""

from playwright.sync_api import expect

TOKEN = "a-token-for-this-test"


def test_a_name_outlives_its_tab_and_a_restart(visit, site, project):
    first = visit(site.serve(project, name="login", is_login=True))
    first.sees("#annotator", "login")
    first.click("#annotator")
    first.sign_in("Bea")
    first.close()
    again = visit(site.serve(project, name="login", is_login=True), beside=first)
    row = again.row
    again.give("thanks")
    assert project.item(row).annotator == "Bea"


def test_a_reload_keeps_the_tabs_own_name(visit, site, project):
    url = site.serve(project, TOKEN)
    first = visit(f"{url}&name=Ana%20Mar%C3%ADa")
    first.sees("#annotator", "Ana María")
    assert "token" not in first.url
    second = visit(url, beside=first)
    second.sees("#annotator", "Ana María")
    first.click("#annotator")
    first.sign_in("Bea")
    second.reload()
    second.sees("#annotator", "Ana María")


def test_a_second_browser_is_asked_and_cannot_undo_the_firsts_answers(tab, visit, site, project):
    row = tab.row
    tab.give("thanks")
    second = visit(site.url)
    second.get_by_label("Your name", exact=True).fill("ana")
    second.sees("#name-in-use", "has answers")
    second.sign_in("ben")
    second.press("Control+z", "Nothing to undo")
    assert project.item(row).act == "thanks"


def test_a_browser_that_remembers_someone_else_than_the_command_names_is_asked(
    tab, visit, site, project
):
    later = visit(site.serve(project, name="ben"), beside=tab)
    expect(later.get_by_label("Your name", exact=True)).to_have_value("ben")


def test_the_page_follows_answers_and_acts_from_elsewhere(tab, project):
    answered = tab.row
    project.answer(answered, "thanks", "ben")
    tab.sees("#message", "answered or taken elsewhere")  # The page asks by itself.
    taken = tab.row
    assert taken != answered

    project.acts.add("complaint")
    project.acts.rename("thanks", "gratitude")
    tab.catch_up()
    tab.sees("#acts", "complaint")
    tab.sees("#acts", "gratitude")
    assert tab.row == taken


def test_a_key_meant_for_an_item_that_has_just_gone_is_not_used(tab, project):
    tab.evaluate("""void new MutationObserver((_, observer) => {
        observer.disconnect();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "1", bubbles: true }));
    }).observe(document.getElementById("conversation"), { childList: true })""")
    project.answer(tab.row, "thanks", "ben")
    tab.catch_up()
    tab.sees("#notice", "the item had just changed")
    assert project.search(by="ana").total == 0


def test_an_item_that_another_tab_got_after_a_restart_is_given_up(tab, project):
    row = tab.row
    with tab.expect_request("**/heartbeat*") as sent:
        tab.catch_up()
    with project.transaction():
        project.release(sent.value.post_data_json["tab"])
        assert project.claim("another tab", "ben").row == row
    tab.catch_up()
    tab.sees("#message", "answered or taken elsewhere")
    assert tab.row != row


def test_a_changed_token_is_named_and_the_new_link_mends_every_tab(visit, site, project):
    tab = visit(site.serve(project, TOKEN))
    tab.sign_in("ana")
    tab.sees(".target", "")
    tab.route("**/api/**", lambda route: route.abort())
    tab.press("1", "Not saved")
    tab.sees("#connection", "isn't answering")
    new_link = site.serve(project, "another-token-for-this-test")
    tab.unroute("**/api/**")
    tab.catch_up()
    tab.sees("#connection", "token is missing or has changed")
    visit(new_link, beside=tab)
    tab.catch_up()
    tab.sees("#message:not(.error)", "Not saved. The server is back.")
    expect(tab.locator("#connection")).to_be_hidden()
    tab.press("1", "Saved")


def test_a_second_opinion_is_blind_and_a_review_shows_both(visit, site, small_project):
    project = small_project(["Is it late?"], ["question", "statement"], overlap=1)
    project.answer(0, "statement", "ben")
    tab = visit(site.serve(project))
    tab.shows(0)
    tab.fill("#find", "late")
    tab.sees("#hits", "Is it late?")
    assert tab.locator(".tag, .current, .verdict").count() == 0
    tab.click("#close-list")
    tab.sees("#list-title", "Your answers")
    tab.menu("Review")
    tab.sees("#message", "nothing to review")
    tab.menu("Your history")
    tab.sees("#history-outcome", "nothing yet")
    tab.keyboard.press("Escape")
    tab.press("1", "Saved question")
    assert "ben" not in tab.inner_text("main")
    tab.sees("#empty", "Disputes to settle in Review: 1.")

    tab.menu("Review (1 disputed)")
    tab.sees("#verdicts", "ben statement")
    tab.sees("#verdicts", "ana question")
    tab.press("1", "Corrected to question")
    assert (project.item(0).act, project.item(0).decided) == ("question", True)
    tab.menu("Review")
    tab.sees("#message", "nothing to review")


def test_the_page_says_that_a_second_opinion_is_owed(visit, site, small_project):
    project = small_project(["Is it late?"], ["question"], overlap=1)
    project.answer(0, "question", "Ana")
    tab = visit(site.serve(project, name="ana"))
    tab.sees("#empty", "Waiting for someone else's second opinion: 1.")
    tab.sees("#annotator", "Ana")


def test_a_save_whose_reply_was_lost_is_called_saved(tab, own_answers):
    row = tab.row
    tab.lose_reply("answer")
    tab.keyboard.press("1")
    tab.sees("#message", "The server isn't answering")
    tab.catch_up()
    tab.sees("#message:not(.error)", "Saved: Answered 'agreement'")
    tab.sees("#hits", "agreement")
    assert tab.row != row and own_answers() == {row: "agreement"}


def test_a_colleagues_merge_moves_no_key(tab, project, own_answers):
    project.acts.rename("answer", "statement")
    project.acts.rename("apology", "sorry")
    tab.catch_up()
    tab.sees("#acts", "sorry")
    tab.keyboard.press("2")
    tab.sees("#notice", "has been merged or removed")
    tab.press("3", "Saved sorry")
    tab.reload()
    tab.sees(".target", "")
    tab.press("4", "Saved backchannel")
    project.acts.undo(), project.acts.undo()
    tab.catch_up()
    tab.sees("#acts", "apology")
    tab.press("2", "Saved answer")
    assert list(own_answers().values()) == ["answer", "backchannel", "apology"]


def test_keys_hold_when_a_merge_leaves_few_enough_acts_for_fixed_keys(visit, site, project):
    project.acts.add("thirteenth")
    tab = visit(site.serve(project))
    likeliest = project.item(tab.row).acts
    project.acts.rename(likeliest[0], likeliest[5])
    tab.catch_up()
    tab.locator(".gap").wait_for()
    tab.press("2", f"Saved {likeliest[1]}")


def test_a_stale_dialog_does_not_erase_a_colleagues_description(tab, project):
    tab.menu("Tag set")
    tab.sees("#act-editors", "thanks")
    project.acts.describe("thanks", "Shows gratitude")
    tab.edit_act("thanks", "Save", examples="Cheers.")
    tab.sees("#tag-set-outcome", "Someone changed this meanwhile, to “Shows gratitude”")
    tab.locator("details[open]").get_by_role("button", name="Save").click()
    tab.sees("#tag-set-outcome", "Described")
    (thanks,) = (act for act in project.acts if act.name == "thanks")
    assert (thanks.description, thanks.examples) == ("Shows gratitude", ("Cheers.",))


def test_a_stale_dialog_does_not_erase_a_colleagues_correction(tab, project):
    row = tab.row
    tab.click("#edit")
    tab.fill("[name=speaker]", "caller")
    project.correct(row, text="As ben heard it.", annotator="ben")
    tab.keyboard.press("Enter")
    tab.sees("#correct-outcome", "meanwhile, to “As ben heard it.”")
    tab.press("Enter", "Corrected")
    assert (project.item(row).text, project.item(row).speaker) == ("As ben heard it.", "caller")


def test_skip_in_a_review_leaves_the_label(reviewer):
    tab, project = reviewer
    row = tab.row
    before = project.item(row)
    tab.click("#skip")
    tab.sees("#place", "Review: 2 of")
    assert project.item(row) == before and before.act


def test_a_reviewer_is_told_of_a_decision_made_meanwhile(reviewer):
    tab, project = reviewer
    row = tab.row
    for other in range(3):
        project.decide(other, "statement", "dee")
    tab.press("1", "Not saved. dee decided on 'statement' meanwhile")
    tab.sees("#verdicts", "dee decided statement")
    assert project.item(row).act == "statement"
    tab.press("1", "Corrected to question")
    assert project.item(row).act == "question"
    tab.sees("#verdicts", "Someone has decided this since your review began")


def test_a_split_says_first_whose_answers_it_sets_aside(reviewer):
    tab, _ = reviewer
    tab.click("#split")
    tab.sees("#set-aside", "sets aside 2 answers")
