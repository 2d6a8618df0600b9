"""Arrows and bolts in flight: real objects, which reach their target even if it moves."""

from collections.abc import Callable

from portalspace.net.names import PhysicsState
from portalspace.sandbox.model import land, walls
from portalspace.sandbox.model.ground import grounded
from portalspace.sandbox.model.templates import Template
from portalspace.sandbox.model.things import Creature
from portalspace.world.motion.formulas import GRAVITY
from portalspace.world.vectors import Vec3

RANGE = 60.0

_SPEED = 25.0
_LAUNCH_HEIGHT = 1.3
_SHORTEST_FLIGHT = 0.1
_FLYING = (
    PhysicsState.MISSILE
    | PhysicsState.REPORT_COLLISIONS
    | PhysicsState.ALIGN_PATH
    | PhysicsState.PATH_CLIPPED
    | PhysicsState.INELASTIC
)


def is_stopped(shooter: Creature, target: Creature) -> bool:
    """By a wall, or by the ground: the server shoots from the height that a client claims."""
    ground = grounded(shooter.realm.geometry, shooter.position)
    underground = shooter.position.origin.z + _LAUNCH_HEIGHT < ground.origin.z
    return underground or not walls.in_line_of_sight(shooter, target)


def launch(
    template: Template, shooter: Creature, target: Creature, hit: Callable[[], None], *, arcs: bool
) -> None:
    realm, start = shooter.realm, shooter.position
    path = start.offset_to(target.position)
    seconds = max(path.length / _SPEED, _SHORTEST_FLIGHT)
    missile = realm.make(template)
    missile.state = _FLYING | PhysicsState.GRAVITY if arcs else _FLYING
    lift = GRAVITY * seconds / 2 if arcs else 0.0
    missile.velocity = path.scaled(1 / seconds).plus(Vec3(z=lift))
    muzzle = start.at_height(start.origin.z + _LAUNCH_HEIGHT)
    land.place(missile, muzzle.facing(start.bearing_to(target.position)))

    def arrive() -> None:
        land.remove(missile)
        if target.alive and shooter.placed:
            hit()

    missile.tasks.after(seconds, arrive)
