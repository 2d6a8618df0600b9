"""Everything that interferes in the ten races, several at a time and in any mixture."""

import math
from collections.abc import Callable
from functools import partial

from portalspace.actors.events.entities import PlacementFailed
from portalspace.actors.protocol.hosts import Action
from portalspace.actors.protocol.lifetime import Reconnect, Start, Stop
from portalspace.actors.set_position.actor import GEOMETRY_DEADLINE
from portalspace.runtime import Address, Authority
from portalspace.runtime.search import Fault, Violation
from portalspace.testing.scenarios import script
from portalspace.testing.scenarios.faulty import Crash, FaultyGeometry, FaultyScreen, ReactingHost
from portalspace.testing.scenarios.offline import PUBLISHED, Offline
from portalspace.testing.scenarios.script import PLAYER, RAT
from portalspace.testing.scenarios.server_objects import NAMES, NEWS, News, ServerObject
from portalspace.world.geometry import Geometry
from portalspace.world.motion.orders import MoveTo, Reposition, Target
from portalspace.world.motion.orders import Stop as StopMoving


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
        # Faults meet each other more often if each schedule draws from only a few kinds.
        kinds = self.random.sample(list(self.possible_faults), self.random.choice((4, 8, 40)))
        for name in self.random.choices(kinds, k=self.interferences):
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
        for guid, kinds in NEWS.items():
            subject = ServerObject(guid)
            for news in kinds:
                name = f"{NAMES[guid]} {news.__name__.replace('_', ' ')}"
                possible_faults[name] = crew.session, partial(self._send_news, subject, news)
        for name, command in (("start", Start), ("reconnect", Reconnect), ("stop", Stop)):
            tell = partial(self.dispatcher.tell, crew.session, command(Authority()))
            possible_faults[name] = crew.session, tell
        for name, order in _ORDERS.items():
            possible_faults[f"the host {name}"] = host.address, partial(host.perform, order, 20.0)
        react = partial(self.dispatcher.actor_at(host.address).react, script.YONDER)
        crash = partial(self.dispatcher.tell, crew.publication, Crash())
        possible_faults |= {
            "the host cancels its first action": (host.address, partial(host.abandon, 1)),
            "the host reacts": (host.address, react),
            "a handler fails": (crew.publication, crash),
            "the camera fails": (screen.address, partial(screen.break_down, "camera", 2)),
            "the shadow dies": (screen.address, partial(screen.break_down, "shadow", math.inf)),
            "the Setup is unreadable": (crew.set_position, partial(self.disk.fail, "Setup", 0.2)),
            "the land is unreadable": (crew.set_position, partial(self.disk.fail, "terrain", 0.2)),
        }

    def _send_news(self, subject: ServerObject, news: News) -> None:
        said = news(subject)
        self.hear(*(said if isinstance(said, tuple) else (said,)))


_ORDERS: dict[str, Action] = {
    "walks": MoveTo(script.NEARBY),
    "goes to the rat": MoveTo(Target(RAT, incarnation=2)),
    "halts": StopMoving(),
    "places the player": Reposition(script.THERE),
    "places the player off the map": Reposition(script.UNMAPPED),
}
