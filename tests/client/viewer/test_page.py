"""The page in a real browser. The tests share one tab, and each starts from the same spot."""

import contextlib
import http.server
import itertools
import re
import subprocess
import sys
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

import portalspace
from portalspace.hosting.background import on_own_thread
from portalspace.kit import NavRoute
from portalspace.net import messages as m
from portalspace.runtime import Stale
from portalspace.runtime.search import Playback, Race, Schedule, Step, Violation
from portalspace.sandbox import ACADEMY, spot
from portalspace.viewer import frames
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3
from tests.client.viewer.browser import Tab
from tests.client.viewer.support import CHROMIUM, MAIN, QUIET, TIMEOUT, Town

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


@pytest.fixture(scope="module")
def shared_tab(browser):
    return Tab(browser)


@pytest.fixture
def tab(shared_tab, town):
    def spawn(template, east, north, **details):
        spawned.append(town.call(town.server.spawn, template, at=spot(east, north), **details))
        return spawned[-1]

    spawned = []
    if shared_tab.page.url != town.url:
        shared_tab.page.goto(town.url)
    town.run(town.alice.stop)
    shared_tab.until("scene.player")
    cuts = shared_tab.read("scene.state.camera.cuts")
    town.call(town.server.teleport, "Alice", spot())
    shared_tab.until(f"scene.state.camera.cuts > {cuts}")
    town.until(lambda: not town.server.in_portal_space("Alice"))
    shared_tab.settle_at(spot())
    shared_tab.open_drawer("pack")
    shared_tab.spawn = spawn
    yield shared_tab
    shared_tab.page.keyboard.press("Escape")
    for guid in spawned:
        with contextlib.suppress(LookupError):
            town.call(town.server.delete, guid)
    faults, shared_tab.faults = shared_tab.faults, []
    assert faults == []


def test_the_map_draws(tab, town):
    tab.spawn("Life Stone", -12, 6)
    tab.until_colour(spot(), "red > 240 && green > 200 && blue > 140")  # Alice, in gold
    tab.until_colour(spot(-11.8, 6), "blue > 230 && green > 190 && red < 150")  # the stone, in blue
    tab.until_colour(spot(-4, 14), "red > green && green > blue")  # the road
    tab.until_colour(spot(20, 8), "green > red + 10 && green > blue + 20")  # grass
    expect(tab.page.locator("#name")).to_have_text("Alice")
    expect(tab.page.locator("#vitals")).to_contain_text("98 / 98")
    expect(tab.page.locator("#drawer")).to_contain_text("Training Sword")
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
    tab.click_thing(key)
    expect(tab.page.locator("#selection h2")).to_have_text(MARKUP)
    tab.page.get_by_role("button", name="pick up").click()
    expect(tab.page.locator("#drawer")).to_contain_text(MARKUP)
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


def test_a_tab_stays_with_its_character_and_arrows_stay_in_the_menu(tab, town):
    bob = town.run(town.log_in, "bob")
    tab.expect("#sessions").to_contain_text("Bob")
    tab.page.focus("#sessions")
    for key, name in ("ArrowDown", "Bob"), ("ArrowUp", "Alice"), ("ArrowDown", "Bob"):
        tab.page.keyboard.press(key)
        tab.expect("#name").to_have_text(name)
        tab.expect("#sessions").to_be_focused()
    town.run(bob.close)
    tab.expect("#banner").to_contain_text("Waiting for bob")
    tab.expect("#line").to_be_disabled()
    town.until(lambda: town.server.sessions == 1)
    bob = town.run(town.log_in, "bob")
    tab.say("still me")
    tab.expect("#lines").to_contain_text("Bob: still me")
    tab.page.select_option("#sessions", label="Alice")
    tab.expect("#name").to_have_text("Alice")
    town.run(bob.close)


def test_giving_unlocking_and_answering(tab, town):
    crier, box = tab.spawn("Collector", -3, 0), tab.spawn("Strongbox", 0, 3)
    ferryman = tab.spawn("Ferryman", 3, 0)
    for name in "Rat Tail", "Iron Key":
        town.call(town.server.give, "Alice", name)
    tab.press("Iron Key", "#drawer")
    tab.press("use on…")
    tab.click_thing(box)
    town.until(lambda: town.alice.entities[box].is_locked is False)
    tab.press("Rat Tail", "#drawer")
    tab.expect("#selection h2").to_have_text("Rat Tail")
    tab.press("give…")
    tab.click_thing(crier)
    tab.expect("#drawer").not_to_contain_text("Rat Tail")
    tab.click_thing(ferryman, clicks=2)
    tab.expect("#dealings").to_contain_text("Shall I take you to the lake?")
    tab.press("Yes")
    town.until(lambda: town.server.position_of("Alice").distance_to(spot()) > 50)
    tab.expect("#dealings").to_be_hidden()


def test_a_vendor_shows_prices_and_is_left_behind(tab, town):
    tab.click_thing(tab.spawn("Shopkeeper", 0, 3, name=MARKUP), clicks=2)
    purse = town.alice.character.pyreals
    tab.expect("#dealings h3").to_have_text(f"{MARKUP}you have {purse} pyreals")
    (price,) = (each.price for each in town.alice.character.vendor.wares if each.name == "Apple")
    tab.press("Apple", "#dealings")
    tab.page.get_by_label("Amount").fill("3")
    tab.check_layout()
    tab.press(f"buy for up to {3 * price}")
    town.until(lambda: town.alice.character.pyreals < purse)
    assert 2 * price < purse - town.alice.character.pyreals <= 3 * price
    tab.expect("#dealings h3").to_contain_text(f"you have {town.alice.character.pyreals} pyreals")
    town.call(town.server.teleport, "Alice", spot(0, 60))
    tab.expect("#dealings").to_be_hidden()
    tab.expect("#selection").to_be_hidden()


def test_no_line_is_cut_lost_or_doubled(tab, town):
    long = "a" * 299 + "z"
    tab.page.focus("#line")
    tab.page.keyboard.insert_text(long)
    tab.page.keyboard.press("Enter")
    tab.expect("#lines").to_contain_text(f"Alice: {long}")
    tab.say("/roleplay Well met")
    tab.expect("#lines").to_contain_text("roleplayAlice: Well met")
    tab.say("b" * 5000)
    tab.expect("#lines").to_contain_text("too long to send")
    tab.expect("#line").to_have_value("b" * 5000)
    tab.click_thing(tab.spawn("Anvil", 0, 3), clicks=2)
    tab.expect("#lines").to_contain_text("more than you can carry")
    tab.say("done")
    tab.expect("#lines").to_contain_text("Alice: done")
    tab.expect("#lines li:has-text('you can carry')").to_have_count(1)


def test_each_thing_in_a_pile_and_a_label_can_be_selected(tab, town):
    first, _ = tab.spawn("Apple", 5, 0, name="Upper"), tab.spawn("Apple", 5, 0, name="Lower")
    tab.until("[...scene.figures.values()].some(({name}) => name === 'Lower')")
    for name in "Upper", "Lower", "Upper":
        tab.click_thing(first)
        tab.expect("#selection h2").to_have_text(name)
    tab.spawn("Apple", -8, 10, name="An apple with a long name")
    x, y = tab.pixel_of(spot(-8, 10))
    tab.until(f"map.figuresAt({{x: {x - 50}, y: {y + 18}}}).length")
    tab.page.mouse.click(x - 50, y + 18)
    tab.expect("#selection h2").to_have_text("An apple with a long name")
    assert town.alice.player.position.distance_to(spot()) < 0.1


def test_a_silent_server_and_a_paused_program_are_shown(tab, town, monkeypatch):
    monkeypatch.setattr(frames, "SILENCE", 0.2)
    tab.expect(".stale #banner").to_contain_text("The server is silent")
    monkeypatch.undo()
    with town.paused():
        tab.expect(".stale #banner").to_contain_text("The program is not answering")
        tab.expect("#line").to_be_disabled()
        tab.check_layout()
    tab.expect(".stale").to_have_count(0)


def test_the_games_text_stays_text_in_every_panel(tab, town):
    bob = town.run(town.log_in, "bobby")
    gift = tab.spawn("Apple", 1, 0, name=MARKUP)
    town.until(lambda: gift in bob.entities and town.alice.player.guid in bob.entities)
    town.run(bob.pick_up, gift)
    town.run(bob.open_trade, town.alice.player.guid)
    town.run(bob.offer, gift)
    tab.expect("#dealings li").to_have_text(MARKUP)
    question = m.ConfirmationRequest(confirmation_type=7, context=1, text=MARKUP)
    town.call(town.server.send, "Alice", question)
    tab.expect("#dealings p:not(.quiet)").to_have_text(MARKUP)
    tab.open_drawer("fellowship")
    tab.page.get_by_label("Name").fill(MARKUP[:-1])
    tab.page.keyboard.press(MARKUP[-1])
    tab.press("Create")
    tab.expect("#drawer h3 b").to_have_text(MARKUP)
    with town.alice.doing(MARKUP, why=MARKUP):
        tab.open_drawer("bot")
        tab.expect("#drawer li p").to_have_text(MARKUP)
        tab.expect("#doing").to_have_text(f"{MARKUP}: {MARKUP}")
        tab.check_layout()
    assert tab.page.locator("img").count() == 0
    assert tab.page.evaluate("window.hacked") is None
    tab.press("No", "#dealings")
    town.run(bob.close)


def test_a_dungeon_is_drawn_a_level_at_a_time_and_a_route_is_saved(shared_tab):
    tab, start = shared_tab, ACADEMY["start"]
    floor, rock = start.moved(Vec3(8.0, -9.0)), start.moved(Vec3(-8.0, 0.0))
    with Town.on_a_thread(world="academy") as town:
        tab.page.goto(town.url)
        tab.settle_at(start)
        tab.expect("#level-shown").to_have_text("Level 2 of 2")
        tab.until_colour(floor, "red > 60 && red > blue")
        tab.until_colour(rock, "red + green + blue < 70")
        tab.until_colour(start.moved(Vec3(-4.0, 0.0)), "red > 180")  # the wall
        tab.press("Level below")
        tab.until_colour(floor, "red < 40")
        tab.press("Follow")
        tab.open_drawer("route")
        for place in start.moved(Vec3(2.0, 2.0)), rock, floor:
            tab.page.mouse.click(*tab.pixel_of(place))
        tab.page.select_option("#route-kind", "circular")
        with tab.page.expect_download() as download:
            tab.press("Save as .nav")
        route = NavRoute.load(download.value.path())
        assert (route.kind, len(route.waypoints)) == ("circular", 2)
        assert route.waypoints[1].at.position(near=start).distance_to(floor) < 0.2
        tab.press("Clear")
        tab.open_drawer("pack")
        tab.page.mouse.click(*tab.pixel_of(floor))
        town.until(lambda: town.alice.distance_to(floor) < 1)
        tab.page.goto("about:blank")
    assert tab.faults == []


def test_the_demos_tour_is_shown_and_so_is_its_end(shared_tab):
    command = [sys.executable, "-u", "-c", MAIN, "demo", "--view"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            said = "".join(itertools.takewhile(lambda line: "tour starts" not in line, demo.stdout))
            shared_tab.page.goto(re.search(r"http://\S+", said)[0])
            shared_tab.expect("#doing").to_contain_text("Tour, step")
            shared_tab.expect("#lines").to_contain_text("Hello, Dereth!")
            assert shared_tab.faults == []
        finally:
            demo.kill()
    shared_tab.expect(".stale #banner").to_contain_text("The program has stopped")
    shared_tab.page.goto("about:blank")
    shared_tab.faults.clear()  # The browser logs each failure to reconnect.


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


def test_a_recording_is_played_paused_and_scrubbed(shared_tab, recording, tmp_path):
    page, cut_short = shared_tab.page, tmp_path / "cut short.pcap"
    cut_short.write_bytes(recording.read_bytes()[:-5])
    with (
        portalspace.Replay(cut_short) as replay,
        on_own_thread(portalspace.view(replay), "viewer") as viewer,
    ):
        page.goto(viewer.url)
        expect(page.locator("#lines")).to_contain_text("Alice: Setting out.")
        expect(page.locator("#region")).to_contain_text("no terrain data")
        page.get_by_role("button", name="Pause").click()
        expect(page.locator("#play")).to_have_text("Play")
        page.get_by_role("button", name="16×").click()  # noqa: RUF001
        shared_tab.until("scene.state.replay.speed === 16 && !scene.state.replay.playing")
        expect(page.locator("#warnings")).to_contain_text("read the first")
        shared_tab.press("teleport at 5:00")
        expect(page.locator("#elapsed")).to_contain_text("5:00 / 10:0")
        page.locator("#seek").fill("400")
        expect(page.locator("#lines")).to_contain_text("Far away.")
        page.locator("#seek").fill("100")
        shared_tab.settle_at(spot(0, 20), within=1)
        expect(page.locator("#lines")).not_to_contain_text("Far away.")
        shared_tab.check_layout()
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
