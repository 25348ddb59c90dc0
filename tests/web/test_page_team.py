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
    tab.sees("#message", "answered or taken elsewhere")
    taken = tab.row
    assert taken != answered

    project.acts.add("complaint")
    project.acts.rename("thanks", "gratitude")
    tab.sees("#acts", "complaint")
    tab.sees("#acts", "gratitude")
    assert tab.row == taken


def test_a_key_meant_for_an_item_that_has_just_gone_is_not_used(tab, project):
    tab.evaluate("""void new MutationObserver((_, observer) => {
        observer.disconnect();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "1", bubbles: true }));
    }).observe(document.getElementById("conversation"), { childList: true })""")
    project.answer(tab.row, "thanks", "ben")
    tab.sees("#message", "the item has just changed")
    assert project.search(by="ana").total == 0


def test_an_item_that_another_tab_got_after_a_restart_is_given_up(tab, project):
    row = tab.row
    sent = []
    tab.on("request", lambda request: request.post_data and sent.append(request.post_data_json))
    with tab.expect_response("**/heartbeat*"):
        pass
    with project.transaction():
        project.release(sent[0]["tab"])
        assert project.claim("another tab", "ben").row == row
    tab.sees("#message", "answered or taken elsewhere")
    assert tab.row != row


def test_a_changed_token_is_named_and_the_new_link_mends_every_tab(visit, site, project):
    tab = visit(site.serve(project, TOKEN))
    tab.sign_in("ana")
    tab.route("**/api/**", lambda route: route.abort())
    tab.press("1", "Not saved")
    tab.sees("#connection", "isn't answering")
    new_link = site.serve(project, "another-token-for-this-test")
    tab.unroute("**/api/**")
    tab.sees("#connection", "token is missing or has changed")
    visit(new_link, beside=tab)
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
    tab.press("1", "Saved question")
    assert "ben" not in tab.inner_text("main")

    tab.menu("Review (1 disputed)")
    tab.sees("#verdicts", "ben statement")
    tab.sees("#verdicts", "ana question")
    tab.press("1", "Corrected to question")
    assert (project.item(0).act, project.item(0).decided) == ("question", True)
    tab.menu("Review")
    tab.sees("#message", "nothing to review")
