"""Hosts, geometry and messages that fail when a scenario says so."""

import math
from collections.abc import Callable

import attrs

from portalspace.actors.crew import Crew
from portalspace.actors.events.base import Event
from portalspace.actors.events.entities import EntityEvent
from portalspace.actors.hosts.graphical import Camera, GraphicalHost, Shadow
from portalspace.actors.hosts.host import Host
from portalspace.actors.protocol import placement as p
from portalspace.actors.protocol.bodies import Mover
from portalspace.runtime import Actor, Address, Authority, handles
from portalspace.runtime.search import Scenario
from portalspace.testing.scenarios.script import HERE, PLAYER, SOLID, Meadow
from portalspace.world.geometry import GeometryUnavailable
from portalspace.world.motion.orders import Reposition
from portalspace.world.position import Position
from portalspace.world.shapes import HUMAN, Setup
from portalspace.world.terrain import Landblock


@attrs.frozen
class Crash:
    """No actor has a handler for it, so whichever gets it fails."""


class RivalBuilder(Actor):
    """A second builder of the player's controller, which gives up as soon as it has one."""

    BODY = 1_000_000

    def __init__(self, crew: Crew, authority: Authority) -> None:
        super().__init__()
        self._publication, self._authority = crew.publication, authority

    def prepare(self) -> None:
        mover = Mover(PLAYER, 1, self.BODY, HUMAN.shape(), 1.0, True, SOLID)
        self.send(self._publication, p.Prepare(self._authority, PLAYER, mover, HERE))

    @handles(p.Prepared)
    def _on_prepared(self, step: p.Prepared) -> None:
        self.reply(p.Discard(self._authority, self.BODY))


class ReactingHost(Host):
    """Once it has a `goal`, it answers the next event about the player by placing it there."""

    name = "reacting_host"
    goal: Position | None = None

    def react(self, goal: Position) -> None:
        self.goal = goal

    def on_event(self, event: Event) -> None:
        if self.goal and isinstance(event, EntityEvent) and event.entity.guid == PLAYER:
            self.perform(Reposition(self.goal))
            self.goal = None


@attrs.frozen
class _Finished:
    to: Address
    answer: object


class SlowHost(Host):
    """It takes a second to acknowledge each receipt, so its events gather in its queue."""

    def reply(self, message: object) -> None:
        assert self.sender is not None
        self.after(1.0, _Finished(self.sender, message))

    @handles(_Finished)
    def _on_finished(self, finished: _Finished) -> None:
        self.send(finished.to, finished.answer)


class FaultyScreen(GraphicalHost):
    """Its camera or its shadow can be made to fail, each time after it has been written."""

    name = "screen"

    def __init__(self) -> None:
        super().__init__()
        self.failures = 0
        self.repair()

    def repair(self) -> None:
        self._left = {"camera": 0.0, "shadow": 0.0}

    def break_down(self, part: str, times: float) -> None:
        self._left[part] = times

    def aim_camera(self, camera: Camera | None) -> None:
        super().aim_camera(camera)
        self._use("camera")

    def cast_shadow(self, shadow: Shadow | None) -> None:
        super().cast_shadow(shadow)
        self._use("shadow")

    def on_detached(self, error: Exception) -> None:
        """The scenario asked for this, so it is not logged."""

    def _use(self, part: str) -> None:
        if self._left[part] > 0:
            self._left[part] -= 1
            self.failures += 1
            raise RuntimeError(f"the {part} is broken")


class FaultyGeometry(Meadow):
    """Its data is on a disk that stops answering for a while."""

    def __init__(self, scenario: Scenario) -> None:
        self.failures = 0
        self._touch: Callable[[str], None] = scenario.touch
        self._now = scenario.dispatcher.now
        self._back_at = {"Setup": -math.inf, "terrain": -math.inf}

    def fail(self, data: str, seconds: float) -> None:
        self._touch(data)
        self._back_at[data] = self._now() + seconds

    def setup(self, setup_id: int) -> Setup:
        self._read("Setup")
        return super().setup(setup_id)

    def terrain(self, landblock: int) -> Landblock | None:
        self._read("terrain")
        return super().terrain(landblock)

    def _read(self, data: str) -> None:
        self._touch(data)
        if self._now() < self._back_at[data]:
            self.failures += 1
            raise GeometryUnavailable(f"the {data} cannot be read, as the scenario asked")
