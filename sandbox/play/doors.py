"""Doors. A use toggles one, and an open one shuts by itself."""

from portalspace.net.names import PhysicsState
from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.things import Player, Thing
from portalspace.sandbox.play import containers, motions
from portalspace.sandbox.play.handlers import Refused
from portalspace.sandbox.schedule import Routine

_SWING_TIME = 1.0
_STAYS_OPEN = 30.0
_SHUT = PhysicsState.REPORT_COLLISIONS | PhysicsState.HAS_PHYSICS_BSP
_IN_THE_WAY = 1.0


def hang(door: Thing) -> None:
    door.state, door.motion = _SHUT, motions.standing(door, motions.Pose.SHUT)


def toggle(player: Player, door: Thing) -> None:
    """A door that is swinging ignores it. One that is locked opens from behind."""
    if door.swing.running:
        return
    bearing = door.position.bearing_to(player.position) - door.position.heading
    if door.locked and not 90 < bearing % 360 < 270:
        raise Refused("The door is locked!")
    door.reset.cancel()
    if door.state & PhysicsState.ETHEREAL:
        door.swing = door.tasks.start(_shut(door))
    else:
        door.swing = door.tasks.start(_open(door))
    door.reset = door.tasks.after(_STAYS_OPEN, _reset, door)


def _open(door: Thing) -> Routine:
    motions.hold(door, motions.Pose.OPEN)
    door.state = _SHUT | PhysicsState.ETHEREAL
    door.broadcast(descriptions.state(door))
    yield _SWING_TIME


def _shut(door: Thing) -> Routine:
    """It looks shut at once, but is solid only when it has swung and nobody is in the way."""
    motions.hold(door, motions.Pose.SHUT)
    yield _SWING_TIME
    while any(door.position.distance_to(each.position) < _IN_THE_WAY for each in door.audience()):
        yield _SWING_TIME
    door.state, door.shut_at = _SHUT, door.realm.now
    door.broadcast(descriptions.state(door))


def _reset(door: Thing) -> None:
    if door.state & PhysicsState.ETHEREAL and not door.swing.running:
        door.swing = door.tasks.start(_shut(door))
    containers.set_lock(door, locked=door.template.locked)
