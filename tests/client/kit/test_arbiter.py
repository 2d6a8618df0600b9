import pytest
import trio

from portalspace import ActionRefused, kit
from portalspace.sandbox import spot
from portalspace.testing import simulated
from tests.client.kit.support import playing


class Scripted(kit.Part):
    def __init__(self, what, run, *, wanted=True):
        self.what, self.run, self.wanted, self.starts = what, run, wanted, []

    def chore(self, client):
        return kit.Chore(self.what, "it is told", self.start) if self.wanted else None

    async def start(self):
        self.starts.append(trio.current_time())
        await self.run()


@simulated(world="empty")
async def test_healing_interrupts_a_fight_which_then_goes_on_with_the_same_foe(sim):
    cow = sim.server.spawn("Cow", spot(0, 4))
    async with sim.connect() as client:
        async with playing(client, kit.Healing(), kit.Hunting(kit.Tactics(power=0))) as begun:
            await client.wait_until(lambda: sim.server.health_of(cow) < 40)
            rat = sim.server.spawn("Rat", client.player.position)
            sim.server.hurt("Alice", client.character.health.current // 2)
            await client.wait_until(lambda: cow in client.character.fallen, timeout=90)
            assert sim.server.health_of(rat) == 12
        assert begun[:3] == ["fighting Cow", "restoring health", "fighting Cow"]


@simulated(world="empty")
async def test_the_same_chore_from_a_more_urgent_part_is_not_begun_again(sim):
    urgent = Scripted("digging", trio.sleep_forever, wanted=False)
    middle = Scripted("singing", trio.sleep_forever, wanted=False)
    idle = Scripted("digging", trio.sleep_forever)
    async with sim.connect() as client, playing(client, urgent, middle, idle):
        for part in urgent, middle:
            await trio.sleep(2)
            part.wanted = True
        await trio.sleep(2)
    assert [len(part.starts) for part in (urgent, middle, idle)] == [0, 0, 1]


@simulated(world="empty")
async def test_a_part_that_keeps_failing_rests_ever_longer_and_the_next_one_works(sim):
    async def fail():
        raise ActionRefused("No.")

    failing, instant = Scripted("failing", fail), Scripted("nothing", trio.lowlevel.checkpoint)
    async with sim.connect() as client, playing(client, failing, instant):
        await trio.sleep(60)
    assert len(failing.starts) == 6
    assert 100 < len(instant.starts) <= 120


@simulated(world="empty")
async def test_a_chore_is_begun_afresh_after_a_reconnect(sim):
    part = Scripted("waiting", trio.sleep_forever)
    async with sim.connect() as client, playing(client, part):
        await trio.sleep(2)
        sim.server.kick("Alice")
        await trio.sleep(40)
        assert [(each.what, each.why) for each in client.activities] == [("waiting", "it is told")]
    assert len(part.starts) == 2


@simulated(world="empty")
async def test_a_bug_in_a_part_is_raised_as_it_is(sim):
    async def divide():
        return 1 / 0

    async with sim.connect() as client:
        with pytest.raises(ZeroDivisionError):
            await kit.Arbiter(Scripted("dividing", divide)).run(client)


def test_a_class_is_no_part():
    with pytest.raises(TypeError, match="is not a Part"):
        kit.Arbiter(kit.Healing)
