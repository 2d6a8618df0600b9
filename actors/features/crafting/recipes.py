"""Sees a recipe through, with the question that the server may ask on the way."""

import re

from portalspace.actors.character.context import GRACE, Context, Waits
from portalspace.actors.entity import Entity
from portalspace.actors.errors import ActionError, ActionRefused, SkillCheckFailed
from portalspace.actors.features.chat.events import Notice
from portalspace.actors.features.combat.stances import take_stance
from portalspace.actors.features.combat.state import CombatMode
from portalspace.actors.features.crafting.state import Crafted
from portalspace.actors.features.hands import expect_to_be_busy
from portalspace.actors.features.inventory.events import ItemLost
from portalspace.actors.features.inventory.receiving import received
from portalspace.actors.features.reaching import activate
from portalspace.actors.features.reasons import complaint, refusal
from portalspace.actors.features.using.events import Question
from portalspace.net import messages as m
from portalspace.net.names import CharacterOption

_DIALOG = CharacterOption.USE_CRAFTING_CHANCE_OF_SUCCESS_DIALOG
_STILL_BUSY = 0.1
"""ACE counts the character as busy for one more tick after it asks, and after the recipe."""
_CHANCE = re.compile(r"([0-9]{1,3}) percent chance")
_TINKERING = (" successfully applies the ", " fails to apply the ")
_FAILURES = (" cannot be used on ", "You are not trained in ")


def craft(me: Context, tool: Entity, target: Entity, min_chance: float) -> Waits[Crafted]:
    """The server states the odds only while an option is on, so that is switched on meanwhile."""
    with me.preparing():
        yield from take_stance(me, CombatMode.PEACE)
    borrows_option = _DIALOG.name.lower() not in me.state.options
    if borrows_option:
        me.send(m.SetSingleCharacterOption(_DIALOG, True))

    def tidy_up() -> None:
        for question in _open_questions(me):  # ACE asks no other until this one is answered.
            me.requests.send(m.ConfirmationResponse(*question.key, False))
            expect_to_be_busy(me, GRACE)
        if borrows_option:
            me.requests.send(m.SetSingleCharacterOption(_DIALOG, False))

    try:
        crafted = yield from _craft(me, tool, target, min_chance)
    except ActionError:
        tidy_up()
        raise
    tidy_up()
    return crafted


def _craft(me: Context, tool: Entity, target: Entity, min_chance: float) -> Waits[Crafted]:
    me.release(tool)
    me.release(target)
    yield from activate(me, target, m.UseWithTarget(tool.guid, target.guid), *_FAILURES, tool=tool)
    chance = None
    for question in _open_questions(me):
        found = _CHANCE.search(question.text)
        chance = int(found[1]) / 100 if found else None
        if (chance or 0) < min_chance:
            raise ActionRefused(f"{question.text} That is below {min_chance:.0%}.")
        yield from go_ahead(me, question)

    packed = {each.guid for each in me.heard(m.ItemServerSaysContainId)} - {tool.guid, target.guid}
    said = _lines(me)
    if not (said or me.heard(ItemLost)):
        raise refusal(me, f"{tool.name} did nothing to {target.name}.")
    if failures := [line for line in said if _TINKERING[1] in line]:
        raise SkillCheckFailed(failures[0])
    return Crafted(said, tuple((yield from received(me, packed))), chance)


def go_ahead(me: Context, question: Question) -> Waits[None]:
    """Says yes. ACE ended the use when it asked, so only the recipe's line marks the end."""
    yield from me.expect(lambda: False, _STILL_BUSY)
    yield from me.ask(m.ConfirmationResponse(*question.key, True))
    yield from me.outwait(lambda: _lines(me) or me.heard(m.UseDone) or complaint(me), GRACE)
    expect_to_be_busy(me, GRACE)
    error = next((done.error for done in me.heard(m.UseDone)), 0)
    if error or complaint(me):
        raise refusal(me, "", error)


def _open_questions(me: Context) -> list[Question]:
    asked = (each for each in me.heard(Question) if each.kind == "craft_interaction")
    return [question for question in asked if question in me.state.questions]


def _lines(me: Context) -> tuple[str, ...]:
    """Everyone nearby hears of a tinkering, so those of other players are left out."""
    own = tuple(me.state.name + words for words in _TINKERING)
    return tuple(
        line.text
        for line in me.heard(Notice)
        if line.kind == "craft"
        if line.text.startswith(own) or not any(words in line.text for words in _TINKERING)
    )
