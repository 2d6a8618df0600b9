"""Using and appraising things, answering questions, recalling and setting options."""

import attrs

from portalspace.actors.character.actions.deeds import Deed, activate, carried, player
from portalspace.actors.character.actions.reasons import complaint, last_line, refusal
from portalspace.actors.character.procedure import Doer, Procedure, Steps
from portalspace.actors.character.state.appraisal import Appraisal
from portalspace.actors.character.state.possessions import is_carried
from portalspace.actors.entity import Kind
from portalspace.actors.errors import ActionRefused
from portalspace.actors.events.chat import Notice
from portalspace.actors.events.entities import Arrived, EnteredPortalSpace
from portalspace.actors.events.objects import Appraised, Question
from portalspace.actors.protocol.steering import Target
from portalspace.net import messages as m
from portalspace.net.names import CharacterOption

TRAVEL_PATIENCE = 60.0
_PORTAL_DELAY = 5.0


def _travel(me: Doer, within: float) -> Steps[None]:
    """Sees a teleport through that should begin `within` so many seconds."""
    me.allow(TRAVEL_PATIENCE)
    yield from me.expect(lambda: me.heard(EnteredPortalSpace) or complaint(me), within)
    if not me.heard(EnteredPortalSpace):
        raise refusal(me, "The server did not teleport the character.")
    yield from me.until(lambda: me.heard(Arrived))


@attrs.frozen
class Use(Deed):
    thing: Target

    def do(self, me: Doer) -> Steps[None]:
        thing = me.entity(self.thing)
        if is_carried(me.world, thing):
            me.release(thing)
        yield from activate(me, thing, m.UseItem(thing.guid))
        if thing.kind is Kind.PORTAL:
            me.release(thing)
            yield from _travel(me, _PORTAL_DELAY)


@attrs.frozen
class UseOn(Deed):
    item: Target
    target: Target

    def do(self, me: Doer) -> Steps[None]:
        item, target = carried(me, self.item), me.entity(self.target)
        me.release(item)
        if is_carried(me.world, target):
            me.release(target)
        message = m.UseWithTarget(item.guid, target.guid)
        yield from activate(me, target, message, " cannot be used on ")


@attrs.frozen
class Appraise(Procedure):
    thing: Target

    def steps(self, me: Doer) -> Steps[Appraisal]:
        thing = me.entity(self.thing)

        def answers() -> list[Appraisal]:
            return [e.appraisal for e in me.heard(Appraised) if e.appraisal.guid == thing.guid]

        yield from me.exchange(m.IdentifyObject(thing.guid), answers)
        appraisal = answers()[-1]
        if not (appraisal.success or appraisal.properties or appraisal.creature):
            raise ActionRefused(f"The server cannot find {thing.name}.")
        return appraisal


def _response(me: Doer, question: Question, accept: bool) -> m.ConfirmationResponse:
    if question not in me.state.questions:
        raise ActionRefused("The question is no longer open.")
    return m.ConfirmationResponse(*question.key, accept)


@attrs.frozen
class Confirm(Procedure):
    question: Question
    accept: bool

    def steps(self, me: Doer) -> Steps[None]:
        yield from me.ask(_response(me, self.question, self.accept))


@attrs.frozen
class ConfirmCraft(Deed):
    """A yes to crafting sets off a second use, with a UseDone of its own."""

    question: Question

    def do(self, me: Doer) -> Steps[None]:
        yield from activate(me, player(me), _response(me, self.question, True))


@attrs.frozen
class Recall(Deed):
    def do(self, me: Doer) -> Steps[None]:
        yield from me.ask(m.TeleToLifestone())
        announced = any(notice.kind == "recall" for notice in me.heard(Notice))
        if not (announced or me.heard(EnteredPortalSpace)):
            raise last_line(me, "The server did not begin the recall.")
        yield from _travel(me, self.patience)


@attrs.frozen
class SetOption(Procedure):
    option: CharacterOption
    on: bool

    def steps(self, me: Doer) -> Steps[None]:
        yield from me.ask(m.SetSingleCharacterOption(self.option, self.on))
