"""Opening a door that is within reach."""

from portalspace.actors.character.arguments import to_target
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.entity import Entity
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.hands import check_alive
from portalspace.actors.features.inventory.possessions import inventory
from portalspace.actors.features.using.activation import activate_from_here
from portalspace.actors.snapshot import WorldView
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode, ItemType, ObjectFlag

_TRIES = 3
_SWING = 2.0
_IS_LOCKED = "is locked"
_SHUTTING = 0x0C


def open_door(me: Context, door: Entity) -> Waits[None]:
    """A use toggles a door, and is ignored while the door moves. So it may take several."""

    def is_open() -> object:
        return me.entity(to_target(door)).is_open

    for _ in range(_TRIES):
        if is_open():
            return
        try:
            yield from activate_from_here(me, door, m.UseItem(door.guid), _IS_LOCKED)
        except ActionRefused as refusal:
            if _IS_LOCKED in str(refusal):
                # Only an appraisal puts the lock on the entity.
                yield from me.ask(m.IdentifyObject(door.guid))
            raise
        if _has_shut(me, door):
            yield from me.expect(lambda: not is_open(), _SWING)
        else:
            yield from me.expect(is_open, _SWING)
    if not is_open():
        raise ActionRefused(f"{door.name} did not open.")


def _has_shut(me: Context, door: Entity) -> bool:
    """Someone else may have opened it just before our use. It stays passable as it swings."""
    motions = [each.motion for each in me.heard(m.UpdateMotion) if each.guid == door.guid]
    last = motions[-1] if motions else None
    return isinstance(last, m.InterpretedMotion) and last.state.forward_command == _SHUTTING


def keys_in(world: WorldView) -> list[Entity]:
    """The keys that the character carries. A lockpick is none."""
    keys = (each for each in inventory(world) if each.description.item_type & ItemType.KEY)
    return [each for each in keys if not each.description.flags & ObjectFlag.LOCKPICK]


def open_with_any_key(me: Context, door: Entity) -> Waits[None]:
    """The server does not say which key fits, but one that does not fit is not worn down."""
    try:
        return (yield from open_door(me, door))
    except ActionRefused as refusal:
        if _IS_LOCKED not in str(refusal):
            raise
    for key in {each.wcid: each for each in keys_in(me.world)}.values():
        check_alive(me)
        if (yield from _unlocks(me, key, door)):
            return (yield from open_door(me, door))
    raise ActionRefused("It is locked, and the character carries no key that fits.")


def _unlocks(me: Context, key: Entity, door: Entity) -> Waits[bool]:
    try:
        yield from activate_from_here(me, door, m.UseWithTarget(key.guid, door.guid), tool=key)
    except ActionRefused as refusal:
        # Someone else may have been quicker.
        return refusal.code in (
            ErrorCode.LOCK_ALREADY_UNLOCKED,
            ErrorCode.YOU_CANNOT_LOCK_WHAT_IS_OPEN,
        )
    return True
