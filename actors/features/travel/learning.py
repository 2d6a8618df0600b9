"""Learns where portals and recalls lead, by seeing what came just before each teleport."""

import math

import attrs

from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.events.entities import Arrived, Collided, EnteredPortalSpace
from portalspace.actors.features.chat.readers import NEWS
from portalspace.actors.features.travel.actions import PORTAL_DELAY, RECALLS
from portalspace.actors.features.travel.events import Travelled
from portalspace.net import messages as m
from portalspace.net.names import ChatType, ErrorCode
from portalspace.world.navigation.atlas import RECALL_NAMES, Link, PortalLink, RecallLink

reads = on_route("entities")

_LONGEST_WAIT = 20.0

_SUMMONED = "Gateway"
"""The name of every summoned portal. They last a minute or so."""

_LIFESTONE_RECALL, _PRIMARY_RECALL, _SECONDARY_RECALL = 1635, 48, 2647
_TIES = {2644: _LIFESTONE_RECALL, 47: _PRIMARY_RECALL, 2646: _SECONDARY_RECALL}
"""Each of these spells changes where a recall leads."""
_PORTAL_RECALL = 2645
"""It leads through whichever portal was taken last, so it has no fixed end."""

_BY_REQUEST = {kind: name if name in RECALL_NAMES else None for name, kind in RECALLS.items()}
"""An arena has no fixed end either: ACE draws one of five."""


@attrs.define
class _Cause:
    """`means` is a portal, a recall's name or a spell."""

    means: Entity | str | int | None = None
    until: float = -math.inf
    has_left: bool = False


def _expect(
    tracker: Tracker, means: Entity | str | int | None, wait: float = _LONGEST_WAIT
) -> None:
    cause = tracker.memory(_Cause)
    if not cause.has_left:
        cause.means, cause.until = means, tracker.now + wait


def _forget(tracker: Tracker, *names: str | int) -> None:
    for recall in tracker.state.atlas.recalls:
        if recall.by in names:
            tracker.update(atlas=tracker.state.atlas.without(recall))


@reads(m.UseItem)
def _used(tracker: Tracker, request: m.UseItem) -> None:
    thing = tracker.world.entities.get(request.guid)
    _expect(tracker, thing if thing and thing.kind is Kind.PORTAL else None)
    if thing and thing.kind is Kind.LIFESTONE:
        _forget(tracker, "lifestone", _LIFESTONE_RECALL)


@reads(Collided)
def _touched(tracker: Tracker, event: Collided) -> None:
    is_portal = event.other is not None and event.other.kind is Kind.PORTAL
    if is_portal and event.entity.guid == tracker.world.player_guid:
        _expect(tracker, event.other)


@reads(*_BY_REQUEST)
def _recalled(tracker: Tracker, request: m.GameAction) -> None:
    """Nothing comes of it until the server announces it, since some refusals are mere words."""
    _expect(tracker, _BY_REQUEST[type(request)], -math.inf)


@reads(m.SystemChat)
def _announced(tracker: Tracker, line: m.SystemChat) -> None:
    if line.chat_type != ChatType.RECALL:
        return
    means = tracker.memory(_Cause).means
    is_own = line.text.lstrip("+").startswith(tracker.state.name.lstrip("+"))
    if is_own and isinstance(means, str):
        _expect(tracker, means)


@reads(m.WeenieError, m.WeenieErrorWithString, m.UseDone)
def _answered(
    tracker: Tracker, answer: m.WeenieError | m.WeenieErrorWithString | m.UseDone
) -> None:
    """After a failure, a teleport is somebody else's doing."""
    cause = tracker.memory(_Cause)
    if isinstance(cause.means, str):
        if answer.error == ErrorCode.YOU_HAVE_MOVED_TOO_FAR:
            _expect(tracker, None)
    elif answer.error and answer.error not in NEWS:
        _expect(tracker, None)
    elif isinstance(answer, m.UseDone):
        cause.until = min(cause.until, tracker.now + PORTAL_DELAY)


@reads(m.MagicCastTargetedSpell, m.MagicCastUntargetedSpell)
def _cast(tracker: Tracker, request: m.MagicCastTargetedSpell | m.MagicCastUntargetedSpell) -> None:
    spell = request.spell
    if spell in _TIES:
        _forget(tracker, _TIES[spell])
    is_recall = spell in _TIES.values() or "Recall" in (tracker.state.spell_name(spell) or "")
    _expect(tracker, spell if is_recall and spell != _PORTAL_RECALL else None)


@reads(m.Talk)
def _commanded(tracker: Tracker, request: m.Talk) -> None:
    if request.text.startswith("@"):
        _expect(tracker, None)


@reads(EnteredPortalSpace)
def _left(tracker: Tracker, _: EnteredPortalSpace) -> None:
    cause = tracker.memory(_Cause)
    if cause.has_left or tracker.now > cause.until or tracker.state.dead:
        cause.means = None
    cause.has_left = True


@reads(Arrived)
def _arrived(tracker: Tracker, event: Arrived) -> None:
    cause, there = tracker.memory(_Cause), event.entity.position
    means, has_left = cause.means, cause.has_left
    cause.means, cause.has_left = None, False
    if means is None or there is None or not has_left:
        return
    link: Link
    if not isinstance(means, Entity):
        link = RecallLink(means, there)
    elif means.position:
        link = PortalLink(means.name, means.position, there)
    else:
        return
    if not (isinstance(link, PortalLink) and link.name == _SUMMONED):
        tracker.update(atlas=tracker.state.atlas.plus(link))
    tracker.tell(Travelled(link))
