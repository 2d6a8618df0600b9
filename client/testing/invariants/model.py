"""A second opinion on the world, worked out from the server's messages alone.

It shares no code with the Directory and reads none of its counters. It knows only the things that
stand on the land, and the character's spells.
"""

import attrs

from portalspace.actors.directory.actor import Directory
from portalspace.actors.protocol.lifetime import Inbound, Reset, SetIdentity
from portalspace.actors.protocol.placement import FinalCommit
from portalspace.actors.snapshot import Snapshot
from portalspace.net import messages as m
from portalspace.net.names import PhysicsState
from portalspace.runtime import Address
from portalspace.runtime.search import Violation
from portalspace.testing.invariants.watcher import Watcher
from portalspace.world.position import Position

AS_TOLD = "hosts see the world that the server described"
UNDISTURBED = "a placement commits only if its entity has not changed since it began"

_PARKED_FOR = 25.0


@attrs.define
class Thing:
    """`changes` counts what must invalidate a placement: a freeze, a thaw or a teleport."""

    instance: int
    position: Position | None
    state: int
    position_stamp: int
    teleport_stamp: int
    force_stamp: int
    state_stamp: int
    changes: int = 0


class Model(Watcher):
    """It follows what is delivered to the Directory."""

    def __init__(self, directory: Directory) -> None:
        self._table, self._address, self._generation = directory.table, directory.address, 0
        self._begun: dict[int, tuple[Thing | None, int]] = {}
        """By a placement's token: its entity, and how often that had changed by then."""
        self._clear()

    def before(self, sender: Address | None, message: object) -> None:
        if type(message) is Reset:
            self._generation = message.generation
            self._clear()
        elif type(message) is Inbound and message.authority["generation"] == self._generation:
            for each in message.messages:
                self._hear(each, self._address.turn_time or 0.0)
        elif type(message) is SetIdentity and message.authority["generation"] == self._generation:
            self.player = message.guid

    def after(self, message: object) -> None:
        refused = self._address.rejections
        if type(message) is FinalCommit and all(each.message is not message for each in refused):
            thing, changes = self._begun[message.authority["operation"]]
            if thing is not self.things.get(message.guid) or (thing and thing.changes != changes):
                raise Violation(UNDISTURBED, f"that of 0x{message.guid:08X} did")
        for guid, record in self._table.records.items():
            if record.pending and record.pending.token not in self._begun:
                thing = self.things.get(guid)
                self._begun[record.pending.token] = thing, thing.changes if thing else 0

    def check(self, snapshot: Snapshot, forgotten: set[int]) -> None:
        """For when all is quiet. The model keeps what the client has `forgotten`."""
        told = {
            guid: (thing.position, thing.state)
            for guid, thing in self.things.items()
            if thing.position and guid not in forgotten
        }
        shown = {
            guid: (entity.reported_position, entity.physics_state)
            for guid, entity in snapshot.world.entities.items()
            if entity.position and guid not in forgotten
        }
        for guid in sorted(told.keys() | shown.keys()):
            if told.get(guid) != shown.get(guid):
                raise Violation(AS_TOLD, f"0x{guid:08X} is {shown.get(guid)}, not {told.get(guid)}")
        if (spells := set(snapshot.character.spells)) != self.spells:
            raise Violation(AS_TOLD, f"the spells are {sorted(spells)}, not {sorted(self.spells)}")

    def _clear(self) -> None:
        self.things: dict[int, Thing] = {}
        self.spells: set[int] = set()
        self.player = 0
        self._early: list[tuple[float, m.UpdatePosition | m.SetState | m.PickupEvent]] = []

    def _hear(self, message: m.ServerMessage, now: float) -> None:
        match message:
            case m.UpdatePosition() | m.SetState() | m.PickupEvent():
                thing = self.things.get(message.guid)
                if thing is None or _follows(message.instance_seq, thing.instance):
                    self._early.append((now, message))
                elif message.instance_seq == thing.instance:
                    self._update(thing, message)
            case m.CreateObject():
                self._create(message, now)
            case m.DeleteObject() if message.guid != self.player:
                self._delete(message)
            case m.PlayerCreate():
                self.player = message.guid
            case m.InventoryRemoveObject() if message.guid != self.player:
                self.things.pop(message.guid, None)
            case m.ItemServerSaysContainId() | m.WieldItem() if message.guid in self.things:
                self.things[message.guid].position = None
            case m.PlayerDescription():
                self.spells = set(message.spells)
            case m.MagicUpdateSpell():
                self.spells.add(message.spell)

    def _create(self, message: m.CreateObject, now: float) -> None:
        guid, physics, weenie = message.guid, message.physics, message.weenie
        is_held = physics.parent or weenie.container_guid or weenie.wielder_guid
        position, thing = None if is_held else physics.position, self.things.get(guid)
        stamps = physics.position_seq, physics.teleport_seq, physics.force_position_seq
        if thing is None or _follows(physics.instance_seq, thing.instance):
            self.things[guid] = Thing(
                physics.instance_seq, position, physics.state, *stamps, physics.state_seq
            )
            waiting = [each for each in self._early if each[1].guid == guid]
            self._early = [each for each in self._early if each[1].guid != guid]
            for since, early in waiting:
                if now - since < _PARKED_FOR:
                    self._hear(early, now)
        elif physics.instance_seq == thing.instance:
            if position:
                self._move(thing, guid, position, *stamps)
            else:
                self._update(thing, m.PickupEvent(guid, position_seq=physics.position_seq))
            self._update(thing, m.SetState(guid, physics.state, state_seq=physics.state_seq))

    def _delete(self, message: m.DeleteObject) -> None:
        guid, instance = message.guid, message.instance_seq
        self._early = [
            (since, each)
            for since, each in self._early
            if each.guid != guid or _follows(each.instance_seq, instance)
        ]
        if guid in self.things and self.things[guid].instance == instance:
            del self.things[guid]

    def _update(self, thing: Thing, message: m.UpdatePosition | m.SetState | m.PickupEvent) -> None:
        if isinstance(message, m.UpdatePosition):
            stamps = message.position_seq, message.teleport_seq, message.force_position_seq
            self._move(thing, message.guid, message.position, *stamps)
        elif isinstance(message, m.PickupEvent):
            if _follows(message.position_seq, thing.position_stamp):
                thing.position, thing.position_stamp = None, message.position_seq
        elif _follows(message.state_seq, thing.state_stamp):
            thing.changes += bool((thing.state ^ message.state) & PhysicsState.FROZEN)
            thing.state, thing.state_stamp = message.state, message.state_seq

    def _move(
        self, thing: Thing, guid: int, to: Position, stamp: int, teleport: int, force: int
    ) -> None:
        is_forced = guid == self.player and _follows(force, thing.force_stamp)
        if is_forced:
            thing.force_stamp = force
        if _follows(thing.teleport_stamp, teleport):
            return
        if is_forced or _follows(stamp, thing.position_stamp):
            thing.position, thing.position_stamp = to, stamp
            thing.changes += is_forced or teleport != thing.teleport_stamp
            if not is_forced:
                thing.teleport_stamp = teleport


def _follows(stamp: int, earlier: int) -> bool:
    """Stamps have 16 bits, and wrap."""
    return 0 < (stamp - earlier) % 0x10000 < 0x8000
