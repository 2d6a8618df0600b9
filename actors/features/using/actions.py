"""Using things, and answering questions."""

import attrs

from portalspace.actors.character.arguments import check_type, to_target
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused
from portalspace.actors.events.entities import Removed, Updated
from portalspace.actors.features.chat.events import Notice
from portalspace.actors.features.hands import HandAction, carried, come_near, expect_to_be_busy
from portalspace.actors.features.inventory.possessions import is_carried
from portalspace.actors.features.travel.actions import travel
from portalspace.actors.features.using.activation import activate, use_done
from portalspace.actors.features.using.events import Question
from portalspace.actors.features.using.reactions import hear_out, reaction_of
from portalspace.actors.features.using.state import Reaction
from portalspace.net import messages as m
from portalspace.net.names import ItemType, ObjectFlag
from portalspace.world.motion.orders import Target

_PORTAL_DELAY = 5.0
_READING_TIME = 5.0
_DOOR_TRIES = 3
_DOOR_SWING = 2.0
_DOOR_IS_LOCKED = "is locked"
_SHUTTING = 0x0C
_FAILURES = (
    " cannot be used on ",
    "You fail to heal ",
    "disrupted healing",
    "You have failed to pick the lock",
    " is still locked",
)


@attrs.frozen
class Use(HandAction[Reaction]):
    thing: Target = attrs.field(converter=to_target)

    def do(self, me: Context) -> Waits[Reaction]:
        thing = me.entity(self.thing)
        if is_carried(me.world, thing):
            me.release(thing)
        yield from activate(me, thing, m.UseItem(thing.guid))
        me.release(thing)
        if thing.description.item_type & ItemType.WRITABLE:
            expect_to_be_busy(me, _READING_TIME)
        if thing.kind is Kind.PORTAL:
            yield from travel(me, _PORTAL_DELAY)
        me.result = lambda: reaction_of(me, thing)
        return (yield from hear_out(me, thing))


@attrs.frozen
class UseOn(HandAction[None]):
    item: Target = attrs.field(converter=to_target)
    target: Target = attrs.field(converter=to_target)

    def do(self, me: Context) -> Waits[None]:
        item, target = carried(me, self.item), me.entity(self.target)
        me.release(item)
        if is_carried(me.world, target):
            me.release(target)
        message = m.UseWithTarget(item.guid, target.guid)
        yield from activate(me, target, message, *_FAILURES, tool=item)
        if item.description.flags & ObjectFlag.HEALER and _treated_nobody(me, item):
            raise ActionRefused(f"{target.name} was not treated.")


@attrs.frozen
class OpenDoor(HandAction[None]):
    """A use toggles a door, and is ignored while the door moves. So it may take several."""

    door: Target = attrs.field(converter=to_target)

    def do(self, me: Context) -> Waits[None]:
        door = me.entity(self.door)
        if door.kind is not Kind.DOOR:
            raise ActionRefused(f"{door.name} is not a door.")

        def is_open() -> object:
            return me.entity(self.door).is_open

        if not is_open():
            yield from come_near(me, door)
        for _ in range(_DOOR_TRIES):
            if is_open():
                return
            try:
                yield from activate(me, door, m.UseItem(door.guid), _DOOR_IS_LOCKED)
            except ActionRefused as refusal:
                if _DOOR_IS_LOCKED in str(refusal):
                    # Only an appraisal puts the lock on the entity.
                    yield from me.ask(m.IdentifyObject(door.guid))
                raise
            if _has_shut(me, door):
                yield from me.expect(lambda: not is_open(), _DOOR_SWING)
            else:
                yield from me.expect(is_open, _DOOR_SWING)
        if not is_open():
            raise ActionRefused(f"{door.name} did not open.")


def _has_shut(me: Context, door: Entity) -> bool:
    """Someone else may have opened it just before our use. It stays passable as it swings."""
    motions = [each.motion for each in me.heard(m.UpdateMotion) if each.guid == door.guid]
    last = motions[-1] if motions else None
    return isinstance(last, m.InterpretedMotion) and last.state.forward_command == _SHUTTING


def _treated_nobody(me: Context, kit: Entity) -> bool:
    """ACE skips in silence a patient who has died or gone. A treatment always brings a line."""
    worn = any(each.change.entity.guid == kit.guid for each in me.history.of(Updated, Removed))
    return not (worn or any(" heal " in line.text for line in me.heard(Notice)))


def _response(me: Context, question: Question, accept: bool) -> m.ConfirmationResponse:
    if question not in me.state.questions:
        raise ActionRefused("The question is no longer open.")
    return m.ConfirmationResponse(*question.key, accept)


@attrs.frozen
class Confirm(Procedure[None]):
    question: Question = attrs.field(validator=check_type)
    accept: bool = attrs.field(default=True, converter=bool)

    def run(self, me: Context) -> Waits[None]:
        yield from me.ask(_response(me, self.question, self.accept))


@attrs.frozen
class ConfirmCraft(HandAction[None]):
    """A yes to crafting sets off a second use, with a UseDone of its own."""

    question: Question = attrs.field(validator=check_type)

    def do(self, me: Context) -> Waits[None]:
        yield from use_done(me, _response(me, self.question, True))
