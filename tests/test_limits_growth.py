"""Below the limits, a message costs the same however many came before it.

The measure is lines of Python run, which does not depend on the machine.
"""

import gc
import sys

import pytest

from portalspace.actors.character.mappings import ENTRY_LIMIT
from portalspace.actors.protocol.lifetime import Captured
from portalspace.hosting.assembly import Assembly
from portalspace.net import messages as m
from portalspace.runtime import ManualDispatcher
from portalspace.testing.scenarios import script
from portalspace.testing.scenarios.script import PLAYER

FIRST = 0x9000_0000


def thing(guid, at=None, **weenie):
    physics = m.PhysicsDesc(position=at)
    return m.CreateObject(guid=guid, physics=physics, weenie=m.WeenieDesc(name="Pebble", **weenie))


def strewn(guids):
    return [thing(guid, script.THERE) for guid in guids]


def packed(guids):
    return [thing(guid, container_guid=PLAYER) for guid in guids]


def listed(guids):
    items = tuple(m.ContainedItem(guid, 0) for guid in guids)
    return [m.PlayerDescription(player_guid=PLAYER, inventory=items)]


def friends(guids, update_type):
    people = tuple(m.Friend(guid=guid, name="Friend") for guid in guids)
    return [m.FriendsListUpdate(friends=people, update_type=update_type)]


# What is said beforehand, and what is measured.
JOBS = {
    "creating": lambda guids: ([], strewn(guids)),
    "deleting": lambda guids: (strewn(guids), [m.DeleteObject(guid, 0) for guid in guids]),
    "nesting": lambda guids: ([], [thing(guid, container_guid=guid + 1) for guid in guids]),
    "unpacking backwards": lambda guids: (listed(guids), packed(reversed(guids))),
    "losing": lambda guids: (packed(guids), list(map(m.InventoryRemoveObject, guids))),
    "befriending": lambda guids: ([], friends(guids, update_type=1)),
}


class Listener:
    def __init__(self):
        self.dispatcher = ManualDispatcher(lambda: 0.0)
        self.dispatcher.on_failure = lambda failure: pytest.fail(repr(failure))
        self.assembly = Assembly(self.dispatcher, geometry=script.Meadow(), tables=None, step=0.2)
        self.dispatcher.pump()
        self.hear([script.identify(), script.create(PLAYER)])

    def hear(self, payloads):
        for payload in payloads:
            self.dispatcher.tell(self.assembly.crew.session, Captured(payload))
            while self.dispatcher.pump():
                pass
        return self.assembly.outbox.snapshot


def lines_run(job, count):
    lines = 0

    def trace(frame, event, argument):
        nonlocal lines
        lines += 1
        return trace

    before, measured = (list(map(m.encode, part)) for part in job(range(FIRST, FIRST + count)))
    listener, tracer = Listener(), sys.gettrace()
    listener.hear(before)
    gc.disable()  # finalizers are lines too
    sys.settrace(trace)
    try:
        listener.hear(measured)
    finally:
        sys.settrace(tracer)
        gc.enable()
    return lines


@pytest.mark.parametrize("name", JOBS)
def test_work_grows_no_faster_than_the_input(name):
    lines_run(JOBS[name], 50)  # decoders are generated, and shared values cached, on first use
    few, more, most = (lines_run(JOBS[name], count) for count in (10, 30, 50))
    assert most - more < 1.01 * (more - few)


def test_a_whole_list_has_the_same_limit_as_one_that_grows():
    keys = range(10_000, 10_001 + ENTRY_LIMIT)
    sheet = m.PlayerDescription(
        ints=dict.fromkeys(keys, 1), skills=dict.fromkeys(keys, m.SkillRecord())
    )
    character = Listener().hear(map(m.encode, [sheet, *friends(keys, update_type=0)])).character
    assert sorted(character.friends) == list(keys[:-1])
    assert len(character.properties) == len(character.skills) == ENTRY_LIMIT


def test_only_the_six_attributes_are_kept():
    raised = (m.PrivateUpdateAttribute(key=key, value=m.AttributeRecord()) for key in range(10))
    assert len(Listener().hear(map(m.encode, raised)).character.attributes) == 6
