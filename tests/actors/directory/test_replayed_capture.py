from collections import Counter

import pytest

from portalspace.actors.events.entities import Arrived, EnteredPortalSpace, Placed, PlacementFailed
from portalspace.actors.protocol.lifetime import Captured
from portalspace.net.capture import Capture, in_handling_order
from tests.actors.directory.support import Stage
from tests.conformance import ROOT, capture_names, needs_captures


@pytest.mark.conformance
@needs_captures
def test_the_academys_trips_and_corrections_all_go_through_set_position():
    if "training-academy" not in capture_names():
        pytest.skip("this set has no training-academy.pcap")
    stage, last = Stage(enter=False), None
    with (ROOT / "captures" / "training-academy.pcap").open("rb") as file:
        for message in in_handling_order(Capture(file)):
            if message.direction == "s2c":
                stage.wait(max(0, message.time - (last or message.time)))
                stage.dispatcher.tell(stage.crew.session, Captured(message.payload))
                last = message.time
    stage.wait(1)
    me = stage.world.player_guid
    routes = Counter(event.route for event in stage.events(Placed) if event.entity.guid == me)
    assert routes == {"first entry": 1, "teleport": 4, "forced position": 2}
    assert len(stage.events(EnteredPortalSpace)) == 3
    assert len(stage.events(Arrived)) == 1 + 3
    assert stage.events(PlacementFailed) == []
    assert stage.dispatcher.actor_at(stage.crew.publication).slot.mover.body == stage.bodies[me]
