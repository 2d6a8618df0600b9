import re

import pytest
import trio

from portalspace.headless.console import Console
from portalspace.net import messages as m
from portalspace.testing import simulated
from tests.client.headless.support import run_beside, session


async def converse(sim, accounts, *lines, **options):
    """What the console shows. A callable among the lines is called in its turn."""
    sessions, shown = [session(account) for account in accounts], []

    async def typed():
        for line in (*lines, "/quit"):
            yield line() or "" if callable(line) else line
            await trio.sleep(0.1)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(Console(sessions, shown.append, **options).serve, typed())
        for each in sessions:
            nursery.start_soon(each.run, sim.runtime)
    assert sim.server.players == []
    shown += [f"{each.id} exits with {each.exit_code}" for each in sessions if each.error]
    return shown


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("  hello there ", "[say] Alice: hello there"),
        ("/ME waves", "[emote] Alice: waves"),
        ("@cg\tanyone?", "[general] Alice: anyone?"),
        ("/pop", "[server] Players in the world: 1"),
        ("/inv", "  100  Arrow"),
        ("/tell Alice hello", "[failed] a tell is written /tell Name, text"),
        ("@bob hello", "[failed] Unknown command: bob"),
        ("/quit bob", "[failed] no session is called 'bob': alice"),
    ],
)
@simulated(world="empty")
async def test_a_line_typed_before_the_login_waits_for_it(sim, line, answer):
    assert answer in await converse(sim, ["alice"], line)


@simulated(world="empty")
async def test_lines_go_to_the_addressed_or_the_chosen_session(sim):
    shown = await converse(
        sim,
        ["alice", "bob"],
        *("one", "@bob /tell alice , two", "@bob @pop", "/session bob", "three"),
        *("@alice /quit", "@alice four", "/sessions"),
    )
    assert [line for line in shown if "[server]" not in line and "[bob]" not in line] == [
        "[alice] [say] Alice: one",
        "[alice] [tell] Bob: two",
        "[alice] [say] Bob: three",
        "[alice] [failed] the character is not in the world",
        "  alice: stopping",
        "* bob: in world",
    ]
    assert "[bob] [server] Players in the world: 2" in shown


def spoken(shown):
    return {line.partition("[say] ")[2] for line in shown if "[say]" in line}


@pytest.mark.parametrize("slip", ["/session Mlue", "/session", "/sesion mule", "/sessions mule"])
@simulated(world="empty")
async def test_after_a_mistyped_session_nothing_is_sent_until_one_is_chosen(sim, slip):
    lines = slip, "one", "@main two", "/session mule", "three"
    shown = await converse(sim, ["main", "mule"], *lines)
    assert spoken(shown) == {"Main: two", "Mule: three"}
    assert "[failed] not sent: first choose a session, with /session ID" in shown


@pytest.mark.parametrize("slip", ["/session mlue", "@mlue @passwd old new", "/quit mlue"])
@simulated(world="empty")
async def test_a_script_stops_at_a_mistyped_session(sim, slip):
    lines = "one", slip, "@main two"
    shown = await converse(sim, ["main", "mule"], *lines, is_script=True)
    assert spoken(shown) == {"Main: one"}
    assert shown[-2:] == ["main exits with 3", "mule exits with 3"]


@simulated(world="empty")
async def test_a_line_that_is_a_password_is_never_sent(sim):
    lines = "hunter2 ", "@alice hunter2", "@secret", "hello"
    shown = await converse(sim, ["alice"], *lines, passwords=["hunter2", "@secret"])
    assert [each.text for each in sim.server.received("Alice", m.Talk)] == ["hello"]
    assert shown.count("[failed] that line is a password, so it was not sent") == 3


@simulated(world="empty")
async def test_stuck_shows_the_stack_the_actions_and_the_last_events(sim):
    alice = session(policy="lifecycle-smoke")

    async def script():
        client = await alice.started()
        await trio.sleep(1)
        sim.server.tell("Alice", "a secret")
        async with trio.open_nursery() as nursery:
            nursery.start_soon(client.drop, client.carried("Arrow")[0])
            with client.doing("Going home", why="it is late"):
                await trio.sleep(2)
                await Console([alice], shown.append).serve(typed())
            nursery.cancel_scope.cancel()

    async def typed():
        yield "/stuck"

    shown = []
    await run_beside(sim, [alice], script)
    text = re.sub(r"(:\d+|\.\d)\b", "", "\n".join(shown))
    assert text.startswith(
        "the session is in world\n"
        "the bot awaits:\n"
        "  policies.py in lifecycle_smoke: await client.recall()\n"
        "Going home: it is late (for 2 s)\n"
        "Recall is running, asked for 3 s ago\n"
        "Drop is queued, asked for 2 s ago\n"
    )
    assert text.endswith("2 s ago: Tell from Town Crier")
