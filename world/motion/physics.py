"""Carries out a stride against gravity and the ground."""

import math
from typing import TYPE_CHECKING

from portalspace.world.cells import NO_CELL
from portalspace.world.motion.footing import Surface, terrain_under
from portalspace.world.motion.formulas import GRAVITY, MAX_SPEED
from portalspace.world.motion.stride import Stride
from portalspace.world.position import Position
from portalspace.world.vectors import ZERO, Vec3

if TYPE_CHECKING:
    from portalspace.world.motion.body import Body

# Metres down for each metre along, on the steepest walkable slope.
_STEEPEST_DESCENT = 1.13
_LANDING_HALVINGS = 10
_TOUCHING = 0.001


def travel(body: "Body", stride: Stride, seconds: float) -> None:
    if not body.on_walkable:
        _fly(body, stride.offset, seconds)
    elif stride.guided:
        _glide(body, stride.offset)
    elif stride.offset != ZERO:
        _walk(body, stride.offset)


def _glide(body: "Body", offset: Vec3) -> None:
    """Between two of the server's positions, only a cliff is believed over the server."""
    there = body.position.moved(offset)
    terrain = terrain_under(body.surroundings.geometry, body.shape, there)
    in_cliff = terrain and not terrain.walkable and terrain.z > there.origin.z + body.shape.step_up
    if there.cell != NO_CELL and not in_cliff:
        body.position = there
        body.footing = body.footing.at_level(there.origin.z)


def _walk(body: "Body", offset: Vec3) -> None:
    here = body.position
    there = here.moved(offset)
    if not body.surroundings.geometry.has_terrain:
        if there.cell != NO_CELL:
            body.position = there
        return
    surface = _surface(body, there)
    if _is_barred(here, there, surface):
        there = here.moved(_along_contour(offset, surface.normal))
        surface = _surface(body, there)
        if not surface.walkable or _is_barred(here, there, surface):
            return
    drop = here.origin.z - surface.z
    if surface.walkable and drop <= body.shape.drop + _STEEPEST_DESCENT * offset.length:
        body.position = there.at_height(surface.z)
        body.footing = body.footing.on(surface)
        return
    body.position = there
    if body.falls:
        body.take_off(there.rotation.rotate(body.movement.interpreter.velocity))


def _is_barred(here: Position, there: Position, surface: Surface) -> bool:
    is_too_steep = not surface.walkable and surface.z > here.origin.z - _TOUCHING
    return is_too_steep or surface.open_sea or there.cell == NO_CELL


def _along_contour(offset: Vec3, normal: Vec3) -> Vec3:
    """The part of `offset` that neither climbs nor descends."""
    steepness = math.hypot(normal.x, normal.y)
    if not steepness:
        return ZERO
    contour = Vec3(-normal.y / steepness, normal.x / steepness)
    return contour.scaled(offset.dot(contour))


def _fly(body: "Body", offset: Vec3, seconds: float) -> None:
    start, velocity = body.position.moved(offset), body.velocity
    gravity = GRAVITY if body.falls else 0.0

    def after(elapsed: float) -> Position:
        east, north, up = velocity.scaled(elapsed)
        return start.moved(Vec3(east, north, up - gravity * elapsed**2 / 2))

    there = after(seconds)
    surface = _surface(body, there)
    if there.cell == NO_CELL or (surface.open_sea and body.is_creature):
        velocity = Vec3(z=velocity.z)
        start = body.position
        there = after(seconds)
        surface = _surface(body, there)
    is_down = there.origin.z < surface.z
    if is_down and not body.in_contact:
        # A long step would carry the body well past the point where it comes down.
        aloft = 0.0
        for _ in range(_LANDING_HALVINGS):
            middle = (aloft + seconds) / 2
            probe = after(middle)
            if probe.origin.z < (under := _surface(body, probe)).z:
                seconds, there, surface = middle, probe, under
            else:
                aloft = middle
    body.velocity = limited(Vec3(velocity.x, velocity.y, velocity.z - gravity * seconds))
    body.position, body.in_contact = there, False
    if is_down:
        _touch(body, surface)


def _touch(body: "Body", surface: Surface) -> None:
    body.position = body.position.at_height(surface.z)
    body.footing = body.footing.on(surface)
    if surface.walkable or body.is_missile or not body.falls:
        body.land()
        return
    body.in_contact = True
    into_slope = min(body.velocity.dot(surface.normal), 0.0)
    body.velocity = body.velocity.minus(surface.normal.scaled(into_slope))


def _surface(body: "Body", position: Position) -> Surface:
    return body.footing.surface(body.surroundings.geometry, body.shape, position)


def limited(velocity: Vec3) -> Vec3:
    speed = velocity.length
    return velocity.scaled(MAX_SPEED / speed) if speed > MAX_SPEED else velocity
