"""Going anywhere: on foot, and through the portals and recalls of the atlas."""

from typing import Any

import attrs

from portalspace.actors.character.arguments import check_type, to_target
from portalspace.actors.character.context import GRACE, Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused, NoRoute, TargetGone
from portalspace.actors.features.hands import HANDS, check_alive
from portalspace.actors.features.magic.actions import Cast
from portalspace.actors.features.movement import planning
from portalspace.actors.features.movement.pilot import WALK_DEADLINE
from portalspace.actors.features.movement.walk import Walk
from portalspace.actors.features.reaching import activate
from portalspace.actors.features.travel.actions import PORTAL_DELAY, Recall, pass_through, travel
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.world.flags import to_flag
from portalspace.world.motion.orders import Target, check_distance, to_place
from portalspace.world.navigation.atlas import Atlas, Link, PortalLink
from portalspace.world.navigation.route import Route, Unreachable
from portalspace.world.position import Position

_MISPLACED = 30.0
"""How far from a portal its entrance may be written. Map coordinates are this coarse."""

_NEARBY = 4.0


@frozen
class _Way(Procedure[Any]):
    """For a thing, `within` is the gap between the two bodies.

    With `any_height`, a position outdoors is on the ground, whatever its own height.
    """

    deadline = WALK_DEADLINE

    goal: Position | Target = attrs.field(converter=to_place)
    within: float = attrs.field(default=0.6, validator=check_distance)
    any_height: bool = attrs.field(default=False, converter=to_flag, kw_only=True)
    jumps: bool = attrs.field(default=True, converter=to_flag, kw_only=True)
    teleports: bool = attrs.field(default=True, converter=to_flag, kw_only=True)

    def _destination(self, me: Context) -> planning.Destination:
        atlas = me.state.atlas if self.teleports else Atlas()
        for recall in atlas.recalls:
            if isinstance(recall.by, int) and recall.by not in me.state.spells:
                atlas = atlas.without(recall)
        return planning.Destination(self.goal, self.within, self.any_height, self.jumps, atlas)


@frozen
class RouteTo(_Way):
    """Plans the way that `GoTo` would set out on."""

    def run(self, me: Context) -> Waits[Route]:
        yield from me.until(lambda: not me.world.in_portal_space)
        request = planning.request_for(me.world, me.state, self._destination(me))
        route = yield from planning.plan(me, request)
        if isinstance(route, Unreachable):
            raise planning.no_route(me, self.goal, route)
        return route


@frozen
class GoTo(_Way):
    """Gets to the goal, whatever lies between."""

    running: bool = attrs.field(default=True, converter=to_flag, kw_only=True)

    def run(self, me: Context) -> Waits[None]:
        walk = Walk(me, self._destination(me), run=self.running)
        with walk.pilot.in_charge():
            yield from walk.pilot.set_out()
            link = yield from walk.go()
            if link is None:
                return
            if isinstance(self.goal, Position):
                yield from _journey(me, walk, link)
                return
            # The thing may go out of view on the way, so the journey is to where it is now.
            thing, destination = me.entity(self.goal), walk.pilot.destination
            me.release(thing)
            walk.pilot.destination = attrs.evolve(destination, goal=walk.pilot.goal, within=_NEARBY)
            yield from _journey(me, walk, link)
            if (found := me.world.entities.get(thing.guid)) is None:
                raise TargetGone(f"{thing.name} is no longer there")
            walk.pilot.destination = attrs.evolve(destination, goal=to_target(found), atlas=Atlas())
            yield from walk.go()


def _journey(me: Context, walk: Walk, link: Link | None) -> Waits[None]:
    """Each link is tried once. One that fails leaves the walk to find another way."""
    pilot, failure = walk.pilot, None
    while link:
        destination = pilot.destination
        pilot.destination = attrs.evolve(destination, atlas=destination.atlas.without(link))
        try:
            yield from me.claiming(HANDS, _take(me, walk, link))
        except (ActionRefused, TargetGone) as error:
            pilot.check()
            failure = f"{link} failed: {error}"
        me.allow(WALK_DEADLINE)
        yield from pilot.set_out()
        try:
            link = yield from walk.go()
        except NoRoute as error:
            if failure is None:
                raise
            raise NoRoute(f"{error}. {failure}", error.reason, error.nearest) from None


def _take(me: Context, walk: Walk, link: Link) -> Waits[None]:
    walk.pilot.check()
    if isinstance(link, PortalLink):
        yield from me.expect(lambda: _portal_of(me, link), GRACE)
        if (portal := _portal_of(me, link)) is None:
            me.requests.tracker.update(atlas=me.state.atlas.without(link))
            raise TargetGone("it is no longer there")
        yield from activate(me, portal, m.UseItem(portal.guid))
        yield from pass_through(me)
    elif isinstance(link.by, str):
        yield from Recall(link.by).do(me)
    else:
        yield from Cast(link.by).do(me)
        yield from travel(me, PORTAL_DELAY)
    check_alive(me)


def _portal_of(me: Context, link: PortalLink) -> Entity | None:
    found = [
        (each.position.horizontal_distance_to(link.entrance), each.guid, each)
        for each in me.world.having(lambda it: it.kind is Kind.PORTAL)
        if each.position and each.name.casefold() == link.name.casefold()
    ]
    distance, _, portal = min(found, default=(_MISPLACED, 0, None))
    return portal if distance < _MISPLACED else None


@frozen
class ExtendAtlas(Procedure[None]):
    """Adds to what the character knows. Where the two differ, `atlas` is taken to be right."""

    atlas: Atlas = attrs.field(validator=check_type)

    def run(self, me: Context) -> Waits[None]:
        me.requests.tracker.update(atlas=me.state.atlas.plus(*self.atlas.links))
        yield from ()
