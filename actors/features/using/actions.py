"""Using things, and answering questions."""

import attrs

from portalspace.actors.character.arguments import check_type, to_target
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused
from portalspace.actors.events.entities import Removed, Updated
from portalspace.actors.features.chat.events import Notice
from portalspace.actors.features.hands import HandAction, carried, expect_to_be_busy
from portalspace.actors.features.inventory.possessions import is_carried
from portalspace.actors.features.reaching import activate, come_near
from portalspace.actors.features.travel.actions import pass_through
from portalspace.actors.features.using.doors import open_door
from portalspace.actors.features.using.events import Question
from portalspace.actors.features.using.reactions import hear_out, reaction_of
from portalspace.actors.features.using.state import Reaction
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.net.names import ItemType, ObjectFlag
from portalspace.world.flags import to_flag
from portalspace.world.motion.orders import Target

_READING_TIME = 5.0
_FAILURES = (
    " cannot be used on ",
    "You fail to heal ",
    "disrupted healing",
    "You have failed to pick the lock",
    " is still locked",
)


@frozen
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
            yield from pass_through(me)
        me.result = lambda: reaction_of(me, thing)
        return (yield from hear_out(me, thing))


@frozen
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


@frozen
class OpenDoor(HandAction[None]):
    door: Target = attrs.field(converter=to_target)

    def do(self, me: Context) -> Waits[None]:
        door = me.entity(self.door)
        if door.kind is not Kind.DOOR:
            raise ActionRefused(f"{door.name} is not a door.")
        if not door.is_open:
            yield from come_near(me, door)
            yield from open_door(me, door)


def _treated_nobody(me: Context, kit: Entity) -> bool:
    """ACE skips in silence a patient who has died or gone. A treatment always brings a line."""
    worn = any(each.change.entity.guid == kit.guid for each in me.history.of(Updated, Removed))
    return not (worn or any(" heal " in line.text for line in me.heard(Notice)))


def check_open(me: Context, question: Question) -> None:
    if question not in me.state.questions:
        raise ActionRefused("The question is no longer open.")


@frozen
class Confirm(Procedure[None]):
    question: Question = attrs.field(validator=check_type)
    accept: bool = attrs.field(default=True, converter=to_flag)

    def run(self, me: Context) -> Waits[None]:
        check_open(me, self.question)
        yield from me.ask(m.ConfirmationResponse(*self.question.key, self.accept))
