import pandas as pd
import pytest
from playwright.sync_api import expect

from activedac.project import Store, read_corpus
from activedac.readers import read_table


@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=90_000)
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda sent: "//127.0.0.1:" in sent.url or problems.append(sent.url))
    yield page
    page.close()
    assert problems == []


def shown_row(page):
    expect(page.locator(".target")).to_be_visible()
    return int(page.get_attribute("#conversation", "data-row"))


def press(page, key, message):
    page.keyboard.press(key)
    expect(page.locator("#message")).to_contain_text(message)


def test_label_undo_correct_and_export_by_keyboard(bench, project, page, tmp_path):
    with bench.Served(project, "--annotator", "tester") as served:
        page.goto(served.url)
        first, second_act = shown_row(page), page.locator(".act .name").nth(1).inner_text()
        press(page, "2", f"Saved {second_act}")

        second = shown_row(page)
        page.keyboard.type("ynq")
        press(page, "Enter", "Saved yes_no_question")
        press(page, "Control+z", "Undone")
        assert shown_row(page) == second
        page.keyboard.type("small talk")
        page.keyboard.press("Enter")  # This alone must not add an act.
        expect(page.locator("#progress")).to_have_text("1 of 1,247 labelled")
        press(page, "Shift+Enter", "Saved small talk")

        press(page, "ArrowRight", "Skipped")
        waiting = shown_row(page)
        for _ in range(3):
            page.keyboard.press("ArrowUp")
        expect(page.locator("#conversation")).to_have_attribute("data-row", str(first))
        page.keyboard.type("than")
        press(page, "Enter", "Corrected to thanks")
        assert shown_row(page) == waiting

        page.reload()
        expect(page.locator("#progress")).to_have_text("2 of 1,247 labelled, 1 skipped")
        shown_row(page)
        press(page, "ArrowLeft", "Undone")
        assert read_corpus(project).acts[first] == second_act
        page.keyboard.press("Control+k")
        page.keyboard.type("small talk")
        page.keyboard.press("Enter")
        expect(page.locator("#conversation")).to_have_attribute("data-row", str(second))
        page.keyboard.type("opin")
        press(page, "Enter", "Corrected to opinion")

        page.keyboard.press("Control+e")
        with page.expect_download(timeout=120_000) as download:
            page.keyboard.press("1")
        download.value.save_as(tmp_path / "out.csv")

        served.process.terminate()
        served.process.wait()
        press(page, "1", "Not saved")

    out = read_table(tmp_path / "out.csv")
    assert out["act"][out["act"] != ""].to_dict() == {first: second_act, second: "opinion"}
    assert set(out["predicted_act"][out["act"] == ""]) <= {second_act, "opinion"}
    with Store.open(project) as store:
        assert store.value("SELECT group_concat(DISTINCT annotator) FROM answers") == "tester"


def test_from_no_acts_to_the_end_on_a_phone_with_a_token(bench, page, tmp_path):
    markup = "<img src=x onerror=alert(1)><b>bold</b>"
    rows = {"speaker": [markup, "B"], "text": [markup, "long" * 200]}
    pd.DataFrame(rows).to_csv(tmp_path / "talk.csv", index=False)
    options = ("--data", tmp_path / "talk.csv", "--token", "a-token-for-this-test")
    page.set_viewport_size({"width": 360, "height": 700})
    with bench.Served(tmp_path / "p", *options) as served:
        page.goto(served.url)
        page.get_by_label("Your name", exact=True).fill(markup)
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#acts")).to_contain_text("No acts yet")
        assert "token" not in page.url
        page.fill("#search", markup)
        page.locator(".act.new").click()
        expect(page.locator("#progress")).to_have_text("1 of 2 labelled")
        expect(page.locator("#conversation")).to_contain_text(markup)
        assert page.locator("main img, main b, nav img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.locator(".act").click()
        expect(page.locator("#empty")).to_contain_text("All done: 2 labelled")
    assert read_corpus(tmp_path / "p").acts.tolist() == [markup] * 2
