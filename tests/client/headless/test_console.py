import pytest
import trio

from portalspace.headless.console import Console
from portalspace.testing import simulated
from tests.client.headless.support import session


async def converse(sim, accounts, *lines):
    """What the console shows. A callable among the lines is called in its turn."""
    sessions, shown = [session(account) for account in accounts], []

    async def typed():
        for line in (*lines, "/quit"):
            yield line() or "" if callable(line) else line
            await trio.sleep(0.1)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(Console(sessions, shown.append).serve, typed())
        for each in sessions:
            nursery.start_soon(each.run, sim.runtime)
    assert sim.server.players == []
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
