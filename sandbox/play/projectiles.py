"""Arrows and bolts in flight: real objects, which reach their target even if it moves."""

from collections.abc import Callable

from portalspace.net.names import PhysicsState
from portalspace.sandbox.model import land
from portalspace.sandbox.model.templates import Template
from portalspace.sandbox.model.things import Creature
from portalspace.sandbox.worlds.terrain import grounded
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


def starts_underground(shooter: Creature) -> bool:
    """The server takes a client's word for its height, and shoots from there."""
    return shooter.position.origin.z + _LAUNCH_HEIGHT < grounded(shooter.position).origin.z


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
