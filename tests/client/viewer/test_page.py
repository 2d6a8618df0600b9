"""The page in a real browser. The tests share one tab, and each starts from the same spot."""

import contextlib
import http.server
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

import portalspace
from portalspace.hosting.background import on_own_thread
from portalspace.net import messages as m
from portalspace.runtime import Stale
from portalspace.runtime.search import Playback, Race, Schedule, Step, Violation
from portalspace.sandbox import spot
from portalspace.viewer.land import point_of
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3
from tests.client.viewer.support import CHROMIUM, QUIET, TIMEOUT, Town

pytestmark = pytest.mark.skipif(
    CHROMIUM is None, reason="there is no chromium on PATH, and PORTALSPACE_BROWSER is not set"
)

MARKUP = '<img src=x onerror="window.hacked=1"><b>Bold</b>'


@pytest.fixture(scope="module")
def browser(recording):
    """It runs an asyncio loop on this thread, so it comes after the simulation and ends here."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        expect.set_options(timeout=TIMEOUT * 1000)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def town():
    with Town.on_a_thread(world="empty") as town:
        yield town


class Tab:
    def __init__(self, browser):
        self.page = browser.new_page(viewport={"width": 1100, "height": 640})
        self.page.set_default_timeout(TIMEOUT * 1000)
        self.faults, self.requests = [], []
        self.page.on("pageerror", self._fault)
        self.page.on("console", lambda line: line.type == "error" and self._fault(line.text))
        self.page.on("request", lambda request: self.requests.append(request.url))

    def _fault(self, fault):
        self.faults.append(fault)

    def read(self, expression):
        """`scene` and `map` are the page's own."""
        return self.page.evaluate(f"import('./main.js').then(({{scene, map}}) => {expression})")

    def until(self, condition):
        self.read(f"""(async () => {{
            const deadline = performance.now() + {TIMEOUT * 1000};
            while (!({condition})) {{
                if (await new Promise(requestAnimationFrame) > deadline) throw Error("timed out");
            }}
        }})()""")

    def settle_at(self, position):
        x, y = point_of(position)
        self.until(f"scene.player && Math.hypot(map.camera.x - {x}, map.camera.y - {y}) < 0.05")

    def pixel_of(self, position):
        x, y = point_of(position)
        return self.read(f"[map.camera.screenX({x}), map.camera.screenY({y})]")

    def until_colour(self, position, test):
        x, y = self.pixel_of(position)
        pixel = f"map.context.getImageData({x}, {y}, 1, 1).data"
        self.until(f"(([red, green, blue]) => {test})({pixel})")

    def say(self, text):
        self.page.fill("#line", text)
        self.page.press("#line", "Enter")


@pytest.fixture(scope="module")
def shared_tab(browser):
    return Tab(browser)


@pytest.fixture
def tab(shared_tab, town):
    if shared_tab.page.url != town.url:
        shared_tab.page.goto(town.url)
    town.run(town.alice.stop)
    shared_tab.until("scene.player")
    cuts = shared_tab.read("scene.state.camera.cuts")
    town.call(town.server.teleport, "Alice", spot())
    shared_tab.until(f"scene.state.camera.cuts > {cuts}")
    town.until(lambda: not town.server.in_portal_space("Alice"))
    shared_tab.settle_at(spot())
    yield shared_tab
    faults, shared_tab.faults = shared_tab.faults, []
    assert faults == []


def test_the_map_draws(tab, town):
    town.call(town.server.spawn, "Life Stone", at=spot(-12, 6))
    tab.until_colour(spot(), "red > 240 && green > 200 && blue > 140")  # Alice, in gold
    tab.until_colour(spot(-11.8, 6), "blue > 230 && green > 190 && red < 150")  # the stone, in blue
    tab.until_colour(spot(-4, 14), "red > green && green > blue")  # the road
    tab.until_colour(spot(20, 8), "green > red + 10 && green > blue + 20")  # grass
    expect(tab.page.locator("#name")).to_have_text("Alice")
    expect(tab.page.locator("#vitals")).to_contain_text("98 / 98")
    expect(tab.page.locator("#inventory")).to_contain_text("Training Sword")
    assert all(url.startswith(town.url) for url in tab.requests)


def test_a_click_moves_the_player_on_the_server(tab, town):
    goal = spot(0, 5)
    tab.page.mouse.click(*tab.pixel_of(goal))
    town.until(lambda: town.server.position_of("Alice").distance_to(goal) < 1)


def test_a_key_runs_until_it_is_let_go(tab, town):
    tab.page.keyboard.down("w")
    town.until(lambda: town.server.position_of("Alice").distance_to(spot()) > 0.5)
    tab.page.keyboard.up("w")
    town.until(lambda: town.alice.player.velocity.length == 0)


def test_chat_goes_both_ways(tab, town):
    tab.say("wasd is only text here")
    town.until(lambda: town.server.received("Alice", m.Talk))
    assert town.call(town.server.received, "Alice", m.Talk)[0].text == "wasd is only text here"
    town.call(town.server.tell, "Alice", "Heard you.")
    expect(tab.page.locator("#lines")).to_contain_text("Town Crier: Heard you.")


def test_a_name_that_looks_like_html_is_text(tab, town):
    key = town.call(town.server.spawn, "Iron Key", at=spot(4, -2), name=MARKUP)
    town.call(town.server.tell, "Alice", MARKUP, sender=MARKUP)
    x, y = tab.pixel_of(spot(4, -2))
    tab.until(f"map.figureAt({{x: {x}, y: {y}}})?.guid === {key}")
    tab.page.mouse.click(x, y)
    expect(tab.page.locator("#selection h2")).to_have_text(MARKUP)
    tab.page.get_by_role("button", name="pick up").click()
    expect(tab.page.locator("#inventory")).to_contain_text(MARKUP)
    expect(tab.page.locator("#lines")).to_contain_text(f"{MARKUP}: {MARKUP}")
    assert tab.page.locator("img").count() == 0
    assert tab.page.evaluate("window.hacked") is None


def test_the_page_survives_a_reconnect(tab, town):
    town.run(town.alice.reconnect)
    generation = town.alice.snapshot.session.authority["generation"]
    tab.until(f"scene.state.status.generation === {generation} && scene.player")
    tab.say("back again")
    expect(tab.page.locator("#lines")).to_contain_text("Alice: back again")
    tab.page.keyboard.press("o")
    expect(tab.page.locator("#actors dl")).to_contain_text(f"generation{generation}")
    tab.page.keyboard.press("o")


def test_the_page_survives_the_loss_of_its_socket(tab, town):
    town.call(town.server.tell, "Alice", "Said only once.")
    expect(tab.page.locator("#lines")).to_contain_text("Said only once.")
    with tab.page.expect_websocket():
        tab.page.evaluate("""() => {
            const sockets = WebSocket.prototype, send = sockets.send;
            sockets.send = function () { sockets.send = send; this.close(); };
        }""")
    town.call(town.server.tell, "Alice", "Still there?")
    expect(tab.page.locator("#lines")).to_contain_text("Still there?")
    expect(tab.page.locator("#banner")).to_be_hidden()
    expect(tab.page.get_by_text("Said only once.")).to_have_count(1)


def test_portal_space_and_a_dungeon(tab, town):
    cellar = Position(0x01F00100, Vec3(50.0, -50.0, 0.0))
    town.call(town.server.teleport, "Alice", cellar, withhold_destination=True)
    expect(tab.page.locator("#banner")).to_contain_text("Portal space")
    town.call(town.server.teleport, "Alice", cellar)
    expect(tab.page.locator("#coordinates")).to_have_text("Indoors")
    tab.settle_at(cellar)
    tab.until_colour(cellar.moved(Vec3(3.5, -3.5)), "red > 60 && red > blue")  # the room's floor
    tab.until_colour(cellar.moved(Vec3(0.0, -23.0)), "red + green + blue < 70")


def test_the_switch_shows_another_session(tab, town):
    bob = town.run(town.log_in, "bob")
    tab.page.select_option("#sessions", label="Bob")
    expect(tab.page.locator("#name")).to_have_text("Bob")
    town.run(bob.close)
    expect(tab.page.locator("#name")).to_have_text("Alice")


@contextlib.contextmanager
def another_site():
    """Any page of another origin that has no policy of its own to hold it back."""
    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), http.server.BaseHTTPRequestHandler
    ) as site:
        threading.Thread(target=site.serve_forever, args=(0.02,)).start()
        try:
            yield f"http://127.0.0.1:{site.server_port}/"
        finally:
            site.shutdown()


def test_no_token_and_another_origin_are_refused(browser, town):
    page, socket = Tab(browser).page, town.url.replace("http", "ws", 1) + "socket"
    opens = """address => new Promise(resolve => Object.assign(new WebSocket(address), {
        onopen: () => resolve(true), onerror: () => resolve(false)}))"""
    with another_site() as elsewhere:
        page.goto(elsewhere)
        assert not page.evaluate(opens, socket)
    assert page.goto(town.url.rsplit("/", 2)[0]).status == 403
    page.goto(f"{town.url}icon.svg")
    assert page.evaluate(opens, socket)
    page.close()


def test_a_recording_is_played_and_paused(shared_tab, recording):
    page = shared_tab.page
    with (
        portalspace.Replay(recording) as replay,
        on_own_thread(portalspace.view(replay), "viewer") as viewer,
    ):
        page.goto(viewer.url)
        expect(page.locator("#lines")).to_contain_text("Alice: Setting out.")
        expect(page.locator("#region")).to_contain_text("no terrain data")
        page.get_by_role("button", name="Pause").click()
        expect(page.locator("#play")).to_have_text("Play")
        page.get_by_role("button", name="16×").click()  # noqa: RUF001
        shared_tab.until("scene.state.replay.speed === 16 && !scene.state.replay.playing")
        page.goto("about:blank")
    assert shared_tab.faults == []


def test_a_schedule_is_stepped_through(shared_tab):
    steps = [Step(n, 0.0, "message", "session", "directory", "Routed") for n in range(1, 5001)]
    steps[2999] = Step(3000, 0.5, "message", "session", MARKUP, "Commit", rejected="epoch moved")
    playback = Playback(Schedule("race", 7, ()), tuple(steps), Violation("one body", MARKUP))
    page = shared_tab.page
    with on_own_thread(portalspace.view(playback), "viewer") as viewer:
        page.goto(viewer.url)
        expect(page.locator("#verdict")).to_contain_text(f"one body{MARKUP}")
        page.keyboard.press("ArrowDown")
        expect(page.locator("#step h3")).to_have_text("Step 2 of 5000")
        page.get_by_role("button", name="Notable").click()
        expect(page.locator("#step")).to_contain_text("epoch moved")
        expect(page.locator("#diagram .current")).to_have_text("3000Commit · rejected")
        expect(page.locator("#diagram .current")).to_be_in_viewport()
        assert page.locator("#diagram g").count() < 40
        assert page.locator("img").count() == 0
    assert shared_tab.faults == []


def test_a_schedule_opens_at_its_race_and_never_scrolls_sideways(shared_tab):
    long = "Say(" + "word " * 18 + ")"
    steps = [Step(n, 0.0, "message", f"actor {n}", "hub", "Say", text=long) for n in range(1, 25)]
    race = Race(steps[19], steps[21], steps[21], Stale("epoch", 1, 2))
    playback = Playback(Schedule("race", 7, ()), tuple(steps), Violation("one body"), race)
    page = shared_tab.page
    with on_own_thread(portalspace.view(playback), "viewer") as viewer:
        page.goto(viewer.url)
        for words in ("from actor 20 to hub", "from actor 22 to hub", "epoch moved from 1 to 2"):
            expect(page.locator("#race")).to_contain_text(words)
        expect(page.locator("#diagram .current.racing")).to_contain_text("too soon")
        expect(page.locator("#diagram .current .caption")).to_be_in_viewport(ratio=1)
        assert page.evaluate("sheet.scrollWidth <= sheet.clientWidth")
    assert shared_tab.faults == []
