"""The report in Chromium, with no network. CI requires a browser; elsewhere it is optional."""

import pytest

from dicewright import analyze, compare, solve, tournament

# For each chart: its width, its marks that take up room, and the size of its smallest text.
MEASURE = """charts => charts.map(chart => ({
    width: chart.getBoundingClientRect().width,
    marks: [...chart.querySelectorAll('.role-mark path')]
        .filter(mark => mark.getBoundingClientRect().width > 1).length,
    text: Math.min(...[...chart.querySelectorAll('text')]
        .map(text => parseFloat(getComputedStyle(text).fontSize)))
        * chart.getBoundingClientRect().width / chart.viewBox.baseVal.width,
}))"""


@pytest.mark.parametrize(
    ("make", "charts"),
    [
        (lambda: analyze("pig", games=3000, seed=1), 6),
        pytest.param(
            lambda: compare("lcr", "lcr:wild,chips=4", games=3000, seed=1),
            9,
            marks=pytest.mark.full,
        ),
        (lambda: solve("pig:target=50"), 5),
        (lambda: solve("liars-dice:duel,sides=4"), 3),
        (lambda: tournament("pig", strategy=["random", "hold-at", "hold-at:limit=9"]), 1),
    ],
    ids=["analyze", "compare", "solve", "secrets", "tournament"],
)
def test_the_charts_are_drawn_offline_on_a_phone_a_desk_and_paper(browser, tmp_path, make, charts):
    make().save(file := tmp_path / "report.html")
    page, requests, complaints = browser.new_context(offline=True).new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(file.as_uri())
    for width, media in ((375, "screen"), (1280, "screen"), (680, "print")):
        page.set_viewport_size({"width": width, "height": 700})
        page.emulate_media(media=media)
        drawn = page.locator("figure svg").evaluate_all(MEASURE)
        assert len(drawn) == charts
        assert all(c["width"] > 300 and c["marks"] >= 3 and c["text"] >= 9.5 for c in drawn), drawn
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator(".answer").bounding_box()["y"] < 150
    assert (requests, complaints) == ([file.as_uri()], [])
