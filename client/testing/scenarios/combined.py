"""Everything that interferes in the ten races, several at a time and in any mixture."""

import math
from collections.abc import Callable
from functools import partial

import attrs

from portalspace.actors.events.entities import PlacementFailed
from portalspace.actors.protocol.hosts import Action
from portalspace.actors.protocol.lifetime import Reconnect, Start, Stop
from portalspace.actors.protocol.steering import Halt, MoveTo, Reposition, Target
from portalspace.actors.set_position.actor import GEOMETRY_DEADLINE
from portalspace.runtime import Address, Authority
from portalspace.runtime.search import Fault, Violation
from portalspace.testing.scenarios import script
from portalspace.testing.scenarios.faulty import Crash, FaultyGeometry, FaultyScreen, ReactingHost
from portalspace.testing.scenarios.offline import PUBLISHED, Offline
from portalspace.testing.scenarios.script import ARROW, PLAYER, RAT, STRANGER
from portalspace.world.geometry import Geometry

_SPOTS = (script.HERE, script.THERE, script.YONDER, script.NEARBY, script.AHEAD)
_NAMES = {PLAYER: "the player", STRANGER: "the stranger", RAT: "the rat", ARROW: "the arrow"}


@attrs.define
class ServerObject:
    """The server's side of one object. Each method gives its next message, rightly stamped."""

    guid: int
    instance: int = 0
    stamp: int = 0
    teleports: int = 0
    forces: int = 0
    state: int = script.SOLID

    def appears(self) -> bytes:
        return script.create(self.guid, _SPOTS[self._next() % len(_SPOTS)], instance=self.instance)

    def is_reborn(self) -> bytes:
        self.instance += 1
        self.teleports = self.forces = 0
        return self.appears()

    def is_deleted(self) -> bytes:
        return script.delete(self.guid, instance=self.instance)

    def is_picked_up(self) -> bytes:
        return script.pick_up(self.guid, stamp=self._next(), instance=self.instance)

    def becomes_ours(self) -> bytes:
        return script.identify(self.guid)

    def moves(self) -> bytes:
        stamp = self._next()
        return script.move(
            self.guid,
            _SPOTS[stamp % len(_SPOTS)],
            stamp=stamp,
            teleports=self.teleports,
            forces=self.forces,
            instance=self.instance,
        )

    def teleports_away(self) -> bytes:
        self.teleports += 1
        return self.moves()

    def is_forced(self) -> bytes:
        self.forces += 1
        return self.moves()

    def enters_a_portal(self) -> bytes:
        return script.announce_teleport(stamp=self.teleports + 1)

    def approaches(self) -> bytes:
        return script.approach(self.guid, script.NEARBY, stamp=self._next(), instance=self.instance)

    def freezes_or_thaws(self) -> bytes:
        return self._flip(script.FROZEN)

    def flies_or_drops(self) -> bytes:
        return self._flip(script.FLYING)

    def _flip(self, state: int) -> bytes:
        self.state ^= state ^ script.SOLID
        return script.set_state(self.guid, self.state, stamp=self._next(), instance=self.instance)

    def _next(self) -> int:
        self.stamp += 1
        return self.stamp


_FOR_ALL = (
    ServerObject.appears,
    ServerObject.is_reborn,
    ServerObject.is_picked_up,
    ServerObject.moves,
    ServerObject.teleports_away,
    ServerObject.freezes_or_thaws,
    ServerObject.flies_or_drops,
    ServerObject.approaches,
)
_NEWS = {
    PLAYER: (
        *_FOR_ALL,
        ServerObject.is_forced,
        ServerObject.enters_a_portal,
        ServerObject.becomes_ours,
    ),
    STRANGER: (ServerObject.appears, ServerObject.is_deleted, ServerObject.becomes_ours),
    RAT: (*_FOR_ALL, ServerObject.is_deleted),
    ARROW: (ServerObject.appears, ServerObject.flies_or_drops, ServerObject.moves),
}


class CombinedRaces(Offline):
    """Several of the races' interferences at once, drawn from the seed, with timers overtaking."""

    horizon = 0.6
    settle = GEOMETRY_DEADLINE + 5
    slack = 0.1
    host_types = (ReactingHost, FaultyScreen)
    interferences = 6

    def geometry(self) -> Geometry:
        self.disk = FaultyGeometry(self)
        return self.disk

    def stage(self) -> None:
        self.possible_faults: dict[str, tuple[Address, Callable[[], object]]] = {}
        """What can happen, by name, with the actor in whose turn it does."""
        self._list_possible_faults()
        self.greet_each_generation(script.identify(), script.create(PLAYER))
        self.hear(script.create(PLAYER), script.create(RAT, script.AHEAD))
        for name in self.random.choices(list(self.possible_faults), k=self.interferences):
            self.allow(name)

    def allow(self, name: str) -> Fault:
        on, action = self.possible_faults[name]
        return self.fault(f"{name} ({len(self.faults) + 1})", action, on=on)

    def check_end(self) -> None:
        super().check_end()
        failed = [each for each in self.events if isinstance(each, PlacementFailed)]
        for record in self.actors.directory.table.records.values():
            if record.entity.position is not None and not record.is_placed and not failed:
                raise Violation(PUBLISHED, f"{record.entity!r} has a position and no body")

    def _list_possible_faults(self) -> None:
        crew, possible_faults = self.crew, self.possible_faults
        host, screen = self.hosts[0], self.dispatcher.actor_at(self.hosts[1].address)
        for guid, kinds in _NEWS.items():
            subject = ServerObject(guid)
            for news in kinds:
                name = f"{_NAMES[guid]} {news.__name__.replace('_', ' ')}"
                possible_faults[name] = crew.session, partial(self._send_news, subject, news)
        for name, command in (("start", Start), ("reconnect", Reconnect), ("stop", Stop)):
            tell = partial(self.dispatcher.tell, crew.session, command(Authority()))
            possible_faults[name] = crew.session, tell
        for name, order in _ORDERS.items():
            possible_faults[f"the host {name}"] = host.address, partial(host.perform, order, 20.0)
        react = partial(self.dispatcher.actor_at(host.address).react, script.YONDER)
        crash = partial(self.dispatcher.tell, crew.publication, Crash())
        possible_faults |= {
            "the host reacts": (host.address, react),
            "a handler fails": (crew.publication, crash),
            "the camera fails": (screen.address, partial(screen.break_down, "camera", 2)),
            "the shadow dies": (screen.address, partial(screen.break_down, "shadow", math.inf)),
            "the Setup is unreadable": (crew.set_position, partial(self.disk.fail, "Setup", 0.2)),
            "the land is unreadable": (crew.set_position, partial(self.disk.fail, "terrain", 0.2)),
        }

    def _send_news(self, subject: ServerObject, news: Callable[[ServerObject], bytes]) -> None:
        self.hear(news(subject))


_ORDERS: dict[str, Action] = {
    "walks": MoveTo(script.NEARBY),
    "goes to the rat": MoveTo(Target(RAT, incarnation=2)),
    "halts": Halt(),
    "places the player": Reposition(script.THERE),
    "places the player off the map": Reposition(script.UNMAPPED),
}
