import activedac

MARKUP = "<img src=x onerror=alert(1)> $\\frac{$ 日本"


def test_the_report_opens_offline_and_users_text_stays_text(demo_corpus, chromium, tmp_path):
    table = demo_corpus.table.replace({"act": {"statement": MARKUP}})
    results = activedac.compare(
        table,
        strategy=["bandit", "random"],
        batch_size=[20, 50],
        budget=300,
        max_folds=3,
        out=tmp_path,
    )
    with chromium() as browser:
        page, requests = browser.new_page(viewport={"width": 390, "height": 800}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        assert page.inner_text(".verdict") == results.verdict
        assert page.get_by_role("cell", name=MARKUP).count() == 1
        assert (
            page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 5
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        links = page.evaluate("[...document.links].map(link => link.getAttribute('href'))")
        assert sum(link.endswith(".pdf") for link in links) == 5 and "table.tex" in links
        assert all((tmp_path / link).is_file() for link in links)
        panels = page.locator("img").first.bounding_box()
        assert panels["height"] > panels["width"]
        cell = page.locator("td").first
        place = cell.bounding_box()["x"]
        assert page.locator(".scroll").first.evaluate(
            "box => (box.scrollLeft = 99, box.scrollLeft)"
        )
        assert cell.bounding_box()["x"] == place
        assert "budget=300" in page.inner_text("pre")
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
