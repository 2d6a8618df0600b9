"""Tests of a server, which run anywhere.

pytest examples/test_server.py                                       # the sandbox, at once
pytest examples/test_server.py --portalspace-server 127.0.0.1:9000   # your own server

On a real server the characters live on from test to test, so each test puts back what it changes.
"""

import pytest

import portalspace
from portalspace import Client, Vec3
from portalspace.sandbox import Sandbox


async def test_a_tell_reaches_its_player_alone(alice: Client, bob: Client, carol: Client) -> None:
    await alice.tell(bob.player.name, "for your ears only")
    tell = await bob.wait_for(portalspace.Tell, timeout=10)
    assert (tell.sender, tell.text) == (alice.player.name, "for your ears only")
    with pytest.raises(portalspace.ActionTimedOut):
        await carol.wait_for(portalspace.Tell, timeout=1)


async def test_a_tell_to_nobody_is_refused(alice: Client) -> None:
    with pytest.raises(portalspace.ActionRefused):
        await alice.tell("Nobody At All", "hello?")


@pytest.mark.portalspace(players=3, seeds=3, loss=0.05)
async def test_speech_is_heard_by_all_nearby(players: list[Client]) -> None:
    speaker, *listeners = players
    await speaker.say("Good morning")
    for listener in listeners:
        chat = await listener.wait_for(portalspace.Chat, timeout=30)
        assert chat.text == "Good morning"


async def test_a_walk_is_seen_by_another_player(alice: Client, bob: Client) -> None:
    def bob_sees_her_there() -> bool:
        her = bob.entities.get(alice.player.guid)
        return bool(her and her.position and her.position.distance_to(goal) < 1.5)

    home = alice.player.position
    assert home is not None
    for goal in (home.moved(Vec3(4, 0, 0)), home):
        await alice.move_to(goal)
        await bob.wait_until(bob_sees_her_there, timeout=10)


async def test_a_client_comes_back_after_a_restart(alice: Client, sandbox: Sandbox) -> None:
    """Only the sandbox can be restarted from here, so this skips on a real server."""
    sandbox.restart()
    await alice.wait_for(portalspace.Arrived, timeout=120)
