import trio

from examples import follow
from portalspace.sandbox import spot
from portalspace.testing import simulated


@simulated(world="empty")
async def test_the_bot_follows_the_visitor_and_stays_when_told(sim, capsys):
    async with (
        sim.connect("alice") as alice,
        sim.connect("bob") as bob,
        trio.open_nursery() as bots,
    ):
        bots.start_soon(follow.bot, alice)
        await follow.visitor(bob)
        stayed_at = alice.player.position
        await bob.move_to(spot(30, 30))
        bots.cancel_scope.cancel()
        assert stayed_at.distance_to(spot()) > 5
        assert alice.player.position == stayed_at
    printed = capsys.readouterr().out
    assert "Following Bob" in printed
    assert f"Alice: Staying at {stayed_at}" in printed
