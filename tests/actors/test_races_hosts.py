"""A host is presentation alone: the runtime does the same with either, with both, or with none."""

import pytest

from portalspace.actors.hosts.graphical import GraphicalHost
from portalspace.actors.hosts.headless import HeadlessHost
from portalspace.hosting.outbox import Outbox
from portalspace.runtime.search.playback import oldest
from portalspace.testing.scenarios import races
from tests.actors.orderings import ByHand, varied


def headless():
    return HeadlessHost(Outbox(), "player", passive=True)


def runtime_trace(scenario, hosts, faults, after):
    """The last fault lands once the six actors have made `after` deliveries among themselves."""
    hand = ByHand(varied(scenario, host_types=hosts))
    crew = {address.name for address in hand.scenario.crew.members}

    def so_far():
        turns = hand.trace.deliveries
        return [turn for turn in turns if turn.receiver in crew and turn.sender in (*crew, None)]

    for fault in faults[:-1]:
        hand.land(fault)
    while len(so_far()) < after:
        hand.take(oldest(hand.run.moves()[0]))
    hand.land(faults[-1]).finish()
    return so_far()


@pytest.mark.parametrize("after", [3, 12])
@pytest.mark.parametrize(
    ("scenario", "faults"),
    [
        (races.DeleteReincarnate, ["the player appears", "the player is reborn"]),
        (races.ClockEpoch, ["the player appears", "it freezes"]),
        (races.OwnerReplacement, ["reconnect"]),
        (races.RollbackAfterReplacement, ["a teleport replaces it"]),
        (races.LateCollisionFailure, ["the terrain is unreadable for a moment"]),
    ],
)
def test_the_runtime_trace_does_not_depend_on_the_hosts(scenario, faults, after):
    line_ups = [(), (headless,), (GraphicalHost,), (headless, GraphicalHost)]

    alone, *hosted = (runtime_trace(scenario, hosts, faults, after) for hosts in line_ups)

    assert "FinalCommit" in [turn.message for turn in alone]
    assert hosted == [alone] * 3
