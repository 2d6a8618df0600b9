"""Geometry that arrives late, fails, or arrives after a teleport or a reconnect."""

import math
from collections.abc import Callable
from functools import cache, partial

from portalspace.actors.events.base import Outcome
from portalspace.actors.events.entities import PlacementFailed
from portalspace.actors.movement.actor import Movement
from portalspace.actors.protocol.bodies import Grant, Moved, Relocate
from portalspace.actors.protocol.lifetime import Reconnect
from portalspace.actors.set_position.actor import GEOMETRY_DEADLINE
from portalspace.runtime import Address, Authority
from portalspace.runtime.search import Violation
from portalspace.runtime.workers import Work, Worker
from portalspace.testing.scenarios.offline import Offline, Summary
from portalspace.testing.scenarios.script import HERE, PLAYER, RAT, create, identify, teleport
from portalspace.world.cells import landblocks_apart
from portalspace.world.geometry import Geometry, GeometryUnavailable, NoGeometry, ground_under
from portalspace.world.motion.orders import MoveTo
from portalspace.world.position import Position
from portalspace.world.terrain import Landblock
from portalspace.world.vectors import Vec3

ON_THE_GROUND = "a body moves only on ground that has been read"
SURROUNDED = "Movement has the geometry around the player"
IN_THE_END = "geometry that comes in the end is used"

_TELEPORT, _RECONNECT, _FOR_GOOD = "the player teleports", "reconnect", "reads fail for good"


class Slope(NoGeometry):
    """Land that rises to the east without end, so that a guessed height is a wrong one."""

    has_terrain = True

    def terrain(self, landblock: int) -> Landblock | None:
        return _landblock(landblock)


@cache
def _landblock(landblock: int) -> Landblock:
    return Landblock.sampled(landblock, lambda x, y: x / 10 - 2400)


def _on_the_slope(east: float, north: float = 0.0) -> Position:
    position = HERE.moved(Vec3(east, north, 0.0)).facing(90)
    ground = ground_under(Slope(), position)
    assert ground is not None
    return position.at_height(ground.z)


_BY_THE_EDGE, _OVER_THE_EDGE = _on_the_slope(91.5), _on_the_slope(95)
_FAR_AWAY, _HOME = _on_the_slope(0, 1000), _on_the_slope(0, -1000)


class LateGeometry(Offline):
    """The player enters by a landblock's edge and is told to cross it, while reads are slow."""

    horizon = 1.5
    settle = 2 * GEOMETRY_DEADLINE + 10
    slack = 0.1

    def geometry(self) -> Geometry:
        return Slope()

    def stage(self) -> None:
        crew, worker = self.crew, self.dispatcher.actor_at(self.crew.worker)
        assert isinstance(worker, Worker)
        self._latency, self._broken_until = self.random.choice((0.0, 0.2, 0.5)), -math.inf
        worker.delay = self._delay
        self.observe(_Ground(self.actors.movement))
        self.greet_each_generation(identify(), create(PLAYER, _HOME))
        self.hear(create(PLAYER, _BY_THE_EDGE), create(RAT, _OVER_THE_EDGE.moved(Vec3(0, 5, 0))))
        self.hosts[0].perform(MoveTo(_OVER_THE_EDGE), timeout=10.0)
        faults: dict[str, tuple[Address, Callable[[], object]]] = {
            _TELEPORT: (crew.session, partial(self.hear, teleport(PLAYER, _FAR_AWAY))),
            _RECONNECT: (
                crew.session,
                partial(self.dispatcher.tell, crew.session, Reconnect(Authority())),
            ),
            "reads fail for a moment": (crew.worker, partial(self._break, 0.4)),
            _FOR_GOOD: (crew.worker, partial(self._break, math.inf)),
        }
        for name in self.random.sample(list(faults), self.random.choice((1, 1, 2, 3))):
            self.fault(name, faults[name][1], on=faults[name][0])

    def check_end(self) -> None:
        super().check_end()
        landed = self.fingerprint().faults
        if _FOR_GOOD in landed:
            return
        space, record = self.actors.movement.space, self.record(PLAYER)
        has_failed = any(isinstance(event, PlacementFailed) for event in self.events)
        records = self.actors.directory.table.records.values()
        if has_failed or not all(each.is_placed for each in records):
            raise Violation(IN_THE_END, "a body was never placed")
        if record is None or space.player is None:
            raise Violation(IN_THE_END, "the player has no body")
        where, centre = space.player.position, getattr(space.geometry, "centre", 0)
        if landblocks_apart(where.cell, centre << 16):
            raise Violation(SURROUNDED, f"it has 0x{centre:04X}, and the player is at {where!r}")
        if not {_TELEPORT, _RECONNECT} & set(landed) and self._outcome != "arrived":
            raise Violation(IN_THE_END, f"the walk ended in {self._outcome}")

    def fingerprint(self) -> Summary:
        return super().fingerprint()._replace(outcome=self._outcome)

    @property
    def _outcome(self) -> str:
        seen = self.invariants.host_logs[0].seen
        (outcome,) = (event for event in seen if isinstance(event, Outcome))
        return type(outcome.error).__name__ if outcome.error else "arrived"

    def _delay(self, work: Work) -> float:
        self.touch("the disk")
        if self.dispatcher.now() < self._broken_until:
            raise GeometryUnavailable("the disk cannot be read, as the scenario asked")
        return self._latency

    def _break(self, seconds: float) -> None:
        self.touch("the disk")
        self._broken_until = max(self._broken_until, self.dispatcher.now() + seconds)


class _Ground:
    """Every pose is on the slope, and the player is never put where nothing has been read."""

    def __init__(self, movement: Movement) -> None:
        self._space = movement.space

    def before(self, sender: Address | None, to: Address, message: object) -> None:
        for pose in message.poses if isinstance(message, Moved) else ():
            ground = ground_under(Slope(), pose.position)
            if ground and abs(pose.position.origin.z - ground.z) > 0.05:
                raise Violation(ON_THE_GROUND, f"0x{pose.guid:08X} is at {pose.position!r}")

    def after(self, sender: Address | None, to: Address, message: object) -> None:
        player = self._space.player
        if player and isinstance(message, Grant | Relocate):
            try:
                self._space.geometry.terrain(player.position.landblock)
            except GeometryUnavailable as error:
                raise Violation(SURROUNDED, str(error)) from None
