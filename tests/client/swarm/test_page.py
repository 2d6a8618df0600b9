import pytest
from playwright.sync_api import sync_playwright

from portalspace.swarm.page import render_page
from portalspace.swarm.probe import Stall
from tests.client.swarm.support import builder_of, encoded, sample
from tests.client.viewer.support import CHROMIUM, QUIET

OVERFLOWING = """() => [...document.querySelectorAll("body, td, th, dd, figure")]
    .filter(each => each.scrollWidth > each.clientWidth + 1
        || each.getBoundingClientRect().right > innerWidth)
    .map(each => each.textContent.slice(0, 40))"""


@pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")
def test_nothing_overflows_on_a_phone_or_a_desktop():
    second = sample(
        latencies=encoded(echo=[14_000], create_character=[0.25], set_combat_mode=[123_456]),
        errors={"x" * 300: 60_000},
        stalls=[Stall(0.5, 14.0, "server")],
    )
    report = builder_of(second, second, behaviour="a/long/path" * 8 + ".py:bot").report()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page()
        page.set_content(render_page(report))
        for width in 390, 800, 1200:
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(OVERFLOWING) == []
        assert page.locator("rect.server").first.is_visible()
