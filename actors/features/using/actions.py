"""Using things, and answering questions."""

import attrs

from portalspace.actors.character.procedure import Context, Procedure, Steps
from portalspace.actors.entity import Kind
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.hands import HandAction, activate, carried, player
from portalspace.actors.features.inventory.possessions import is_carried
from portalspace.actors.features.travel.actions import travel
from portalspace.actors.features.using.events import Question
from portalspace.net import messages as m
from portalspace.world.motion.orders import Target

_PORTAL_DELAY = 5.0


@attrs.frozen
class Use(HandAction):
    thing: Target

    def do(self, me: Context) -> Steps[None]:
        thing = me.entity(self.thing)
        if is_carried(me.world, thing):
            me.release(thing)
        yield from activate(me, thing, m.UseItem(thing.guid))
        if thing.kind is Kind.PORTAL:
            me.release(thing)
            yield from travel(me, _PORTAL_DELAY)


@attrs.frozen
class UseOn(HandAction):
    item: Target
    target: Target

    def do(self, me: Context) -> Steps[None]:
        item, target = carried(me, self.item), me.entity(self.target)
        me.release(item)
        if is_carried(me.world, target):
            me.release(target)
        message = m.UseWithTarget(item.guid, target.guid)
        yield from activate(me, target, message, " cannot be used on ")


def _response(me: Context, question: Question, accept: bool) -> m.ConfirmationResponse:
    if question not in me.state.questions:
        raise ActionRefused("The question is no longer open.")
    return m.ConfirmationResponse(*question.key, accept)


@attrs.frozen
class Confirm(Procedure):
    question: Question
    accept: bool

    def steps(self, me: Context) -> Steps[None]:
        yield from me.ask(_response(me, self.question, self.accept))


@attrs.frozen
class ConfirmCraft(HandAction):
    """A yes to crafting sets off a second use, with a UseDone of its own."""

    question: Question

    def do(self, me: Context) -> Steps[None]:
        yield from activate(me, player(me), _response(me, self.question, True))
