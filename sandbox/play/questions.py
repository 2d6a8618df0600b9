"""Yes-or-no questions to a player, one of each kind at a time."""

from collections.abc import Callable

from portalspace.net import messages as m
from portalspace.net.names import ConfirmationType
from portalspace.sandbox.model.things import Player, Question
from portalspace.sandbox.play.handlers import handles

_TIME_LIMIT = 30.0


def ask(
    player: Player, kind: ConfirmationType, text: str, answered: Callable[[bool], None]
) -> bool:
    """Whether it could be asked. Silence counts as no."""
    visit = player.visit
    if kind in visit.questions:
        return False
    visit.questions_asked += 1
    question = visit.questions[kind] = Question(visit.questions_asked, answered)
    player.send(m.ConfirmationRequest(kind, question.context, text))
    player.tasks.after(_TIME_LIMIT, _withdraw, player, kind, question)
    return True


def withdraw_all(player: Player) -> None:
    for kind, question in list(player.visit.questions.items()):
        _withdraw(player, kind, question)


def _withdraw(player: Player, kind: int, question: Question) -> None:
    if player.visit.questions.get(kind) is question:
        player.send(m.ConfirmationDone(kind, question.context))
        player.visit.questions.pop(kind).answered(False)


@handles(m.ConfirmationResponse)
def _answer(player: Player, response: m.ConfirmationResponse) -> None:
    question = player.visit.questions.get(response.confirmation_type)
    if question and question.context == response.context:
        player.visit.questions.pop(response.confirmation_type).answered(response.accepted)
