"""The viewer as a host, on virtual time."""

import json

import pytest
import trio

from portalspace.net import messages as m
from portalspace.sandbox import spot
from portalspace.testing import simulated
from portalspace.viewer.host import LINES_KEPT
from portalspace.viewer.places import point_of
from portalspace.viewer.tab import BURST_LIMIT, KEY_LEASE
from tests.client.viewer.support import open_page


async def is_running(client):
    before = client.player.position
    await trio.sleep(1)
    return client.player.position.distance_to(before) > 1


@simulated(seeds=5, world="empty", delay=0.05)
async def test_the_camera_starts_with_the_placement_and_ends_with_the_generation(sim):
    alice = sim.launch()
    async with open_page(alice) as page:
        assert page.state["camera"] is None
        await page.until(lambda: page.state["camera"])
        assert alice.snapshot.world.player_versions is not None
        assert page.figures[page.state["camera"]["subject"]]["name"] == "Alice"
        sim.server.kick("Alice")
        await page.until(lambda: page.state["camera"] is None and page.state["status"]["trouble"])
        assert page.figures == {}


@simulated(world="empty")
async def test_a_teleport_shows_portal_space_and_cuts_the_camera(sim):
    async with sim.connect() as alice, open_page(alice) as page:
        cuts = (await page.until(lambda: page.state["camera"]))["cuts"]
        sim.server.teleport("Alice", spot(0, 300), withhold_destination=True)
        await page.until(lambda: page.state["status"]["portal"])
        sim.server.teleport("Alice", spot(0, 300))
        await page.until(lambda: not page.state["status"]["portal"])
        assert page.state["camera"]["cuts"] > cuts
        assert page.figure("Alice")["y"] == pytest.approx(point_of(spot(0, 300))[1])


@simulated(world="empty")
async def test_an_order_reaches_the_body_before_any_time_passes(sim):
    async with sim.connect() as alice, open_page(alice) as page:
        await page.until(lambda: page.state["camera"])
        began = alice.now
        page.walk_to(spot(0, 30))
        goal = await alice.wait_until(lambda: alice.snapshot.world.course.goal)
        assert alice.now == began
        assert goal.distance_to(spot(0, 30)) < 0.6  # which is how near `go_to` goes


@simulated(seeds=3, world="empty")
async def test_an_order_for_an_ended_generation_does_nothing(sim):
    async with sim.connect() as alice, open_page(alice) as page:
        await page.until(lambda: page.state["camera"])
        await alice.reconnect()
        page.order("chat", text="from before")
        page.hold(forward=1)
        assert not await is_running(alice)
        assert sim.server.received("Alice", m.Talk) == []
        await page.until(lambda: page.state["actors"]["rejections"])
        latest = page.state["actors"]["rejections"][0]
        assert (latest["actor"], latest["message"]) == ("character", "Perform")
        assert latest["reason"].startswith("generation moved")
        page.order("chat", text="from now")
        assert await page.until(lambda: page.texts("say")) == ["from now"]


@pytest.mark.parametrize("mishap", ["freezes", "closes", "switches", "is shut out"])
@simulated(world="empty")
async def test_keys_are_released_when_the_tab(sim, mishap):
    async with sim.connect() as alice, sim.connect("bob"), open_page(sim.runtime) as page:
        await page.until(lambda: page.state["camera"])
        page.hold(forward=1)
        await page.watch_for(3 * KEY_LEASE)
        assert alice.player.velocity.length > 1
        if mishap == "closes":
            page.close()
        elif mishap == "switches":
            page.send("watch", key=page.state["sessions"][1]["key"])
        elif mishap == "is shut out":
            page.send_text("?")
        await trio.sleep(KEY_LEASE + 0.5 if mishap == "freezes" else 0.5)
        assert alice.player.velocity.length == 0


@simulated(seeds=10, world="empty")
async def test_a_viewer_that_leaves_lets_go_of_its_keys_and_its_actor(sim):
    async with sim.connect() as alice:
        actors = sim.runtime.dispatcher.addresses
        async with open_page(alice) as page:
            await page.until(lambda: page.state["camera"])
            page.hold(forward=1)
            await page.watch_for(0.5)
        await trio.sleep(0.5)
        assert alice.player.position.distance_to(spot()) > 1
        assert not await is_running(alice)
        assert sim.runtime.dispatcher.addresses == actors


@simulated(world="empty")
async def test_nothing_piles_up_for_a_frozen_tab(sim):
    async with sim.connect() as alice, open_page(alice) as page:
        await page.until(lambda: page.state["camera"])
        frames = page.frames
        for number in range(2 * LINES_KEPT):
            sim.server.tell("Alice", str(number))
            await trio.sleep(0.05)
        await alice.say("still here")
        await trio.sleep(0.1)
        assert page.frames == frames
        await page.pull()
        assert len(page.latest["lines"]) == LINES_KEPT
        assert page.lines[-1]["text"] == "still here"


@simulated()
async def test_frames_keep_up_with_the_world_and_repeat_nothing(sim):
    async with sim.connect() as alice, open_page(alice) as page:
        well = await page.until(lambda: page.figure("Well"))
        sim.server.reincarnate("Well", newer=True)
        await page.until(lambda: page.figure("Well") not in (None, well))
        assert page.figure("Well")["incarnation"] > well["incarnation"]
        sim.server.delete("Well")
        await page.until(lambda: not page.figure("Well"))
        assert set(page.figures) == {g for g, each in alice.entities.items() if each.position}
        await page.pull()
        assert set(page.latest) <= {"moved", "actors"}
        assert "Chest" not in json.dumps(page.latest)


@simulated(world="empty")
async def test_sessions_come_and_go_with_the_runtimes_clients(sim):
    async with open_page(sim.runtime) as page, sim.connect():
        assert page.state["sessions"] == []
        async with sim.connect("bob"):
            await page.until(
                lambda: [s["name"] for s in page.state["sessions"]] == ["Alice", "Bob"]
            )
            page.send("watch", key=page.state["sessions"][1]["key"])
            page.order("chat", text="meant for Alice")
            await page.until(lambda: page.state["character"]["name"] == "Bob")
            await page.watch_for(1)
            assert page.texts("say") == []
        await page.until(lambda: len(page.state["sessions"]) == 1)
        assert "character" not in page.state


@simulated(world="empty")
async def test_a_tab_stays_with_its_account_when_the_clients_are_replaced(sim):
    async with open_page(sim.runtime) as page:
        async with sim.connect(), sim.connect("bob"):
            old = await page.until(lambda: page.state.get("camera") and page.state["status"])
        await trio.sleep(10)
        async with sim.connect("bob"), sim.connect():
            await page.watch_for(1)
            assert page.state["character"]["name"] == "Alice"
            page.send("chat", text="late", session=old["session"], generation=old["generation"])
            await page.watch_for(1)
            assert page.texts("say") == []


@simulated(world="empty")
async def test_a_silent_server_is_reported_and_an_idle_one_is_not(sim):
    async with sim.connect() as alice, open_page(alice) as page:
        for _ in range(30):
            await trio.sleep(1)
            await page.pull()
            assert page.state["status"]["silence"] == 0
        sim.server.blackout()
        began = alice.now
        await page.until(lambda: page.state["status"]["silence"])
        assert alice.now - began < 13


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[" * 4000,
        "null",
        '{"do": "next", "land": [-1], "plans": [], "drawer": ""}',
        '{"do": "replay", "playing": true, "speed": 1}',
        '{"do": "seek", "seconds": 1}',
        '{"do": "select", "guid": -1, "incarnation": 1}',
        '{"do": "fly", ORDER}',
        '{"do": "chat", ORDER, "text": 7}',
        '{"do": "keys", ORDER, "forward": 9, "sidestep": 0, "turn": 0}',
        '{"do": "act", ORDER, "guid": 1, "incarnation": 1, "verb": null, "amount": 0}',
        '{"do": "cast", ORDER, "spell": 1, "target": "me"}',
        '{"do": "accept trade", ORDER, "theirs": ["x"]}',
        '{"do": "walk", ORDER, "x": 1, "y": 1, "z": 1, "cell": -1}',
    ],
    ids=lambda text: text[:24],
)
@simulated(world="empty")
async def test_a_message_that_the_page_never_sends_closes_the_tab(sim, text):
    async with sim.connect() as alice, open_page(alice) as page:
        number = page.state["status"]["session"]
        page.send_text(text.replace("ORDER", f'"session": {number}, "generation": 1'))
        await page.until(lambda: page.closed_for)
        assert page.closed_for == "not a message of the page's"
        await alice.say("unharmed")


@simulated(world="empty")
async def test_a_flood_closes_the_tab_and_a_busy_page_does_not(sim):
    async with sim.connect() as alice, open_page(alice) as page:
        for _ in range(BURST_LIMIT):
            page.hold(turn=1)
            await page.pull()
        assert page.closed_for is None
        for _ in range(BURST_LIMIT + 1):
            page.send("watch", key="")
        assert await page.until(lambda: page.closed_for) == "too many messages"


async def play_the_buff_bot(sim, attach_after):
    """Returns every message that the server got."""

    async def watch(task_status):
        async with open_page(bot) as page:
            task_status.started(page)
            await page.watch_for(1000)

    async with sim.connect() as bot, sim.connect("bob") as bob, trio.open_nursery() as nursery:
        steps = (
            lambda: bot.move_to(spot(0, 12)),
            lambda: bot.unequip(bot.carried("Training Sword")[0]),
            lambda: bot.equip(bot.carried("Training Wand")[0]),
            lambda: bot.move_to(bob.player.guid),
            lambda: bot.cast(1, bob.player.guid),
            lambda: bot.cast(23, bob.player.guid),
            lambda: bot.tell("Bob", "All done."),
        )
        for done, step in enumerate(steps):
            if done == attach_after:
                page = await nursery.start(watch)
            await trio.sleep_until(8 * (done + 1))
            await step()
        assert {each.spell for each in bob.character.enchantments} == {1, 23}
        assert attach_after is None or page.state["character"]["stance"] == "magic"
        nursery.cancel_scope.cancel()
        return sim.server.received("Alice")


def test_a_bot_acts_the_same_with_the_viewer_without_it_and_when_it_joins_midway():
    runs = []

    @simulated(world="empty")
    async def play(sim, attach_after):
        runs.append(await play_the_buff_bot(sim, attach_after))

    for attach_after in (None, 0, 3):
        play(attach_after=attach_after)
    assert sum(isinstance(each, m.MagicCastTargetedSpell) for each in runs[0]) == 2
    assert runs[0] == runs[1] == runs[2]
