"""Turns, deadlines and cancellation, and which action an answer is credited to."""

import pytest

import portalspace
from portalspace.actors.character.context import ANSWER_TIME
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.character.runner import ACTION_LIMIT, LINGER, SILENCE
from portalspace.actors.errors import (
    ActionError,
    ActionRefused,
    ActionTimedOut,
    NotInWorld,
    TargetGone,
)
from portalspace.actors.events.base import Outcome
from portalspace.actors.features.chat.actions import CHAT_INTERVAL, Say, SendTell
from portalspace.actors.features.hands import HAND_DEADLINE
from portalspace.actors.features.movement.actions import Obey
from portalspace.actors.features.using.actions import Use
from portalspace.actors.features.using.state import Reaction
from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.world.motion.orders import MoveTo, Stop
from tests.actors.character.support import APPLE, DOOR, ME, Play, at, door


@pytest.fixture
def play():
    play = Play(door())
    yield play
    play.wait(2 * (HAND_DEADLINE + SILENCE + LINGER))
    assert (len(play.character.actions), play.timers()) == (0, None)
    requests = [outcome.request for outcome in play.events(Outcome)]
    assert sorted(requests) == list(range(1, len(requests) + 1))


def use(play, guid=DOOR, timeout=None):
    return play.start(Use(play.target(guid)), timeout)


def used(play):
    return [message.guid for message in play.sent_of(m.UseItem)]


def test_the_hands_take_turns_while_the_voice_goes_on(play):
    first, second, _ = use(play), use(play, APPLE), play.start(Say("hi"))
    assert (used(play), len(play.sent_of(m.Talk))) == ([DOOR], 1)
    play.hear(m.UseDone())
    assert (play.result(first), play.outcome(second), used(play)) == (
        Reaction(),
        None,
        [DOOR, APPLE],
    )


@pytest.mark.parametrize(
    ("reason", "words"),
    [
        (m.WeenieError(ErrorCode.SKILL_TOO_LOW), "skill is too low"),
        (m.CommunicationTransientString("The door is locked!"), "The door is locked!"),
    ],
)
def test_a_clean_use_done_after_an_error_is_a_failure(play, reason, words):
    failed, following = use(play), use(play)
    play.hear(reason, m.UseDone(), m.UseDone())
    with pytest.raises(ActionRefused, match=words):
        play.result(failed)
    assert play.result(following) == Reaction()


def test_good_news_and_failed_speech_do_not_fail_a_use(play):
    request, telling = use(play), play.start(SendTell("hi", "Nobody"))
    play.answer([m.WeenieError(ErrorCode.CHARACTER_NOT_AVAILABLE)])
    play.hear(m.WeenieError(ErrorCode.YOU_SUCCESSFULLY_LINK_WITH_PORTAL), m.UseDone())
    assert play.result(request) == Reaction()
    assert play.outcome(telling).error.code == ErrorCode.CHARACTER_NOT_AVAILABLE


def test_no_answer_is_a_timeout_and_ends_the_turn_once_it_is_overdue(play):
    silent, following = use(play), use(play, APPLE)
    play.answer()
    play.wait(ANSWER_TIME)
    play.answer()
    assert isinstance(play.outcome(silent).error, ActionTimedOut)
    play.hear(m.UseDone())
    assert play.result(following) == Reaction()


@pytest.mark.parametrize("ending", ["timeout", "cancel", "vanish"])
def test_a_late_answer_is_not_credited_to_the_next_action(play, ending):
    first, following = use(play, timeout=1), use(play, APPLE)
    if ending == "cancel":
        play.cancel(first)
    elif ending == "vanish":
        play.hear(m.DeleteObject(DOOR))
    play.wait(5)
    expected = {"timeout": ActionTimedOut, "cancel": ActionError, "vanish": TargetGone}[ending]
    assert type(play.outcome(first).error) is expected
    play.hear(m.UseDone())
    assert (play.outcome(following), used(play)) == (None, [DOOR, APPLE])
    play.hear(m.UseDone(ErrorCode.YOURE_TOO_BUSY))
    assert play.outcome(following).error.code == ErrorCode.YOURE_TOO_BUSY


def test_an_action_that_ends_while_it_waits_its_turn_sends_nothing(play):
    use(play, APPLE)
    impatient, cancelled, orphaned = use(play, timeout=1), use(play), use(play)
    play.cancel(cancelled)
    play.wait(1)
    play.hear(m.DeleteObject(DOOR))
    assert "waiting for its turn" in str(play.outcome(impatient).error)
    assert isinstance(play.outcome(orphaned).error, TargetGone)
    play.hear(m.UseDone())
    assert used(play) == [APPLE]


def test_a_reborn_guid_is_not_the_old_target(play):
    old = play.target(DOOR)
    play.hear(m.DeleteObject(DOOR), door())
    with pytest.raises(TargetGone):
        play.do(Use(old))


def test_the_end_of_the_session_ends_every_action_at_once(play):
    requests = use(play), use(play), play.start(Say("hi"))
    play.host.stop_session()
    play.wait(0)
    assert [type(play.outcome(each).error) for each in requests] == [NotInWorld] * 3


def test_the_queue_is_bounded(play):
    action = Use(play.target(DOOR))
    *accepted, refused = (play.start(action, 1) for _ in range(ACTION_LIMIT + 1))
    assert "already waiting" in str(play.outcome(refused).error)
    assert play.outcome(accepted[-1]) is None


def test_chat_is_paced(play):
    for text in "abc":
        play.start(Say(text))
    for count, text in enumerate("abc", 1):
        play.hear(m.HearSpeech(text, "Me", ME))
        play.wait(CHAT_INTERVAL / 2)
        assert len(play.sent_of(m.Talk)) == count
        play.wait(CHAT_INTERVAL / 2)


def test_a_distant_use_is_sent_on_arrival():
    play = Play(door(east=30))
    request = use(play)
    play.wait(1)
    assert used(play) == []
    play.wait(10)
    assert used(play) == [DOOR]
    assert play.world.player.position.distance_to(at(30)) < 2.5
    play.hear(m.UseDone())
    assert play.result(request) == Reaction()


@pytest.mark.parametrize("ending", ["cancel", "timeout", "halt", "other goal", "vanish"])
def test_a_use_whose_walk_ends_early_is_never_sent(ending):
    play = Play(door(east=30))
    request = use(play, timeout=2 if ending == "timeout" else None)
    play.wait(1)
    if ending == "cancel":
        play.cancel(request)
    elif ending == "vanish":
        play.hear(m.DeleteObject(DOOR))
    elif ending != "timeout":
        play.start(Stop() if ending == "halt" else MoveTo(at(30)))
    play.wait(20)
    play.answer()
    assert isinstance(play.outcome(request).error, ActionError)
    assert (used(play), len(play.character.actions)) == ([], 0)
    assert (play.world.player.position.distance_to(at(30)) < 1) == (ending == "other goal")


def test_a_use_after_a_walk_cannot_overtake_its_last_report(play):
    dispatcher, held_up = play.dispatcher, ("directory", "session")
    for action in (Stop(), Use(play.target(DOOR))):
        play.host.perform(action)
        while others := [c for c in dispatcher.choices() if (c.sender, c.receiver) != held_up]:
            dispatcher.perform(others[0])
    play.wait(0)
    sent = play.sent_of(m.MoveToState, m.UseItem)
    assert [type(message) for message in sent] == [m.MoveToState, m.UseItem]


def test_a_move_waits_for_the_walk_that_the_server_leads(play):
    use(play)
    walk = play.start(Obey(MoveTo(at(0, 3))))
    play.wait(5)
    assert play.sent_of(m.MoveToState) == []
    play.hear(m.UseDone())
    play.wait(5)
    assert play.result(walk) is None


def test_cancelling_tells_the_server_to_stop_leading(play):
    play.cancel(use(play))
    assert len(play.sent_of(m.MoveToState)) == 1


def test_a_move_that_waits_for_a_use_goes_ahead_when_that_is_cancelled(play):
    request, walk = use(play), play.start(MoveTo(at(0, 3)))
    play.cancel(request)
    play.hear(m.UseDone())
    play.wait(5)
    assert play.result(walk) is None


def test_a_host_can_perform_an_exported_action_with_an_entity_or_a_guid(play):
    for thing in play.entities[DOOR], DOOR:
        assert play.do(portalspace.Use(thing), m.UseDone()) == Reaction()


def test_an_action_hears_no_family_of_answers_that_it_has_not_claimed(play):
    class Eavesdrop(Procedure):
        def run(self, me):
            yield from me.exchange(m.QueryHealth(ME), lambda: me.heard(m.UpdateHealth))
            return me.heard(m.UseDone) + me.heard(m.SystemChat)

    answers = m.UseDone(), m.SystemChat("You give Bob an Apple."), m.UpdateHealth(ME, 1.0)
    assert play.do(Eavesdrop(), *answers) == []


def test_what_comes_before_the_server_has_read_a_request_is_not_its_answer(play):
    request = use(play)
    play.queue(m.WeenieError(ErrorCode.SKILL_TOO_LOW), m.UseDone())
    play.wait(0)
    play.answer()
    assert play.outcome(request) is None
    play.hear(m.UseDone())
    assert play.result(request) == Reaction()
