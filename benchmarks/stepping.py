"""The CPU time of one step of a running player, indoors and outdoors.

Both runs use the DAT files of the indoor conformance set. The player goes along its walks, from
waypoint to waypoint, in the dungeon and the maze, and in the town.
"""

import json
import time
from pathlib import Path

import attrs

from portalspace.hosting.dats import open_dats
from portalspace.world.collision.neighbourhood import Neighbourhood
from portalspace.world.geometry import Geometry
from portalspace.world.motion.body import Body
from portalspace.world.motion.controller import Controller
from portalspace.world.motion.formulas import Abilities
from portalspace.world.motion.orders import MoveTo
from portalspace.world.motion.space import Space
from portalspace.world.physics_state import EDGE_SLIDE, HAS_GRAVITY
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3

_HUMAN = 0x02000001


@attrs.frozen
class StepCosts:
    """Seconds for each step in which the player covers ground."""

    indoors: float
    outdoors: float


def measure(folder: Path, rounds: int) -> StepCosts:
    geometry = open_dats(folder).geometry
    walks = json.loads((folder / "expected.json").read_text(encoding="utf-8"))["walks"]
    legs: dict[bool, list[tuple[Position, Position]]] = {True: [], False: []}
    for walk in walks:
        start = _position(walk["cell"], walk["pos"])
        for leg in walk["legs"]:
            end = _position(leg["out_cell"], leg["out_pos"])
            if start.indoors == end.indoors:
                legs[start.indoors].append((start, end))
            start = end
    costs = [(_cost(geometry, legs[True]), _cost(geometry, legs[False])) for _ in range(rounds)]
    return StepCosts(*map(min, zip(*costs, strict=True)))


def _position(cell: str, point: list[float]) -> Position:
    return Position(int(cell, 16), Vec3(*point))


def _cost(geometry: Geometry, legs: list[tuple[Position, Position]]) -> float:
    """Each leg starts facing its end, so no step is spent on turning."""
    shape, seconds, steps = geometry.setup(_HUMAN).shape(), 0.0, 0
    for start, end in legs:
        space = Space(Neighbourhood.load(geometry, start.cell))
        state = HAS_GRAVITY | EDGE_SLIDE
        body = Body(1, 1, start.facing(start.bearing_to(end)), shape, physics_state=state)
        space.add_player(Controller(body, Abilities(run_skill=200)), 0.0)
        space.request(0, MoveTo(end, within=0.1), 0.0)
        began = time.process_time()
        while body.is_moving_to and (now := space.next_step_at()) is not None:
            space.advance(now)
            space.drain()
            steps += 1
        seconds += time.process_time() - began
    return seconds / steps
