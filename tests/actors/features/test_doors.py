import pytest

from portalspace import ActionRefused, OpenDoor
from portalspace.net import messages as m
from portalspace.world.physics_state import ETHEREAL
from tests.actors.character.support import DOOR, RAT, Play, door, rat

ON, OFF = 0x0B, 0x0C
DONE = m.UseDone()


def swing(command, stamp):
    motion = m.InterpretedMotion(state=m.MotionState(forward_command=command))
    return m.UpdateMotion(guid=DOOR, movement_seq=stamp, motion=motion)


def passable(is_passable, stamp):
    return m.SetState(guid=DOOR, state=ETHEREAL * is_passable, state_seq=stamp)


def uses(play):
    return len(play.sent_of(m.UseItem))


def test_a_shut_door_is_opened_and_an_open_one_is_left_alone():
    play = Play(door())
    assert (play.entities[DOOR].is_open, play.entities[DOOR].is_locked) == (False, None)
    play.do(OpenDoor(play.target(DOOR)), swing(ON, 1), passable(True, 1), DONE)
    assert play.entities[DOOR].is_open
    play.do(OpenDoor(play.target(DOOR)))
    assert uses(play) == 1


def test_a_locked_door_is_refused_and_is_known_to_be_locked_until_a_key_turns():
    play = Play(door())
    request = play.start(OpenDoor(play.target(DOOR)))
    play.hear(m.CommunicationTransientString("The door is locked!"), DONE)
    play.answer([m.IdentifyObjectResponse(guid=DOOR, bools={3: True})])
    with pytest.raises(ActionRefused, match="The door is locked!"):
        play.result(request)
    assert play.entities[DOOR].is_locked is True
    play.hear(m.PublicUpdatePropertyBool(guid=DOOR, key=3, value=False))
    assert play.entities[DOOR].is_locked is False


def test_a_door_that_the_use_has_shut_because_another_had_just_opened_it_is_opened_again():
    play = Play(door())
    request = play.start(OpenDoor(play.target(DOOR)))
    play.answer(swing(ON, 1), passable(True, 1), swing(OFF, 2), DONE)
    assert play.outcome(request) is None
    play.answer(passable(False, 2))
    assert uses(play) == 2
    play.answer(swing(ON, 3), passable(True, 3), DONE)
    assert play.result(request) is None


def test_a_door_that_ignores_every_use_is_given_up():
    play = Play(door())
    request = play.start(OpenDoor(play.target(DOOR)))
    for _ in range(3):
        play.answer(DONE)
        play.wait(2.5)
        play.answer()
    with pytest.raises(ActionRefused, match="Door did not open"):
        play.result(request)
    assert uses(play) == 3


def test_only_a_door_is_open_or_shut():
    play = Play(rat())
    assert play.entities[RAT].is_open is None
    with pytest.raises(ActionRefused, match="Rat is not a door"):
        play.do(OpenDoor(play.target(RAT)))
