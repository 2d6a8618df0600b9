"""Follows which questions are open."""

from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.features.using.events import Question
from portalspace.net import messages as m
from portalspace.net.names import ConfirmationType, name_of

reads = on_route("objects")
QUESTIONS_KEPT = 16


@reads(m.ConfirmationRequest)
def _asked(tracker: Tracker, message: m.ConfirmationRequest) -> None:
    kind = name_of(ConfirmationType, message.confirmation_type)
    question = Question(message.text, kind, (message.confirmation_type, message.context))
    tracker.update(questions=(*tracker.state.questions, question)[-QUESTIONS_KEPT:])
    tracker.tell(question)


@reads(m.ConfirmationDone, m.ConfirmationResponse)
def _settled(tracker: Tracker, message: m.ConfirmationDone | m.ConfirmationResponse) -> None:
    key = message.confirmation_type, message.context
    tracker.update(questions=tuple(each for each in tracker.state.questions if each.key != key))
