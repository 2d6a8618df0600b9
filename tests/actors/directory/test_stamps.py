import pytest

from portalspace.actors.directory.stamps import Stamps, Verdict
from portalspace.net import messages as m
from tests.actors.directory.support import HOME, ME, position


def stamps():
    return Stamps(*[10] * 9)


@pytest.mark.parametrize(
    ("local", "incoming", "verdict", "stored"),
    [
        (True, (11, 10, 10), Verdict.ORDINARY, (11, 10, 10)),
        (True, (10, 10, 10), Verdict.STALE, (10, 10, 10)),
        (True, (11, 9, 10), Verdict.STALE, (10, 10, 10)),
        (True, (11, 11, 10), Verdict.TELEPORT, (11, 11, 10)),
        (True, (9, 11, 10), Verdict.STALE, (10, 10, 10)),
        (True, (9, 10, 11), Verdict.FORCED, (9, 10, 11)),
        (True, (11, 11, 11), Verdict.FORCED, (11, 10, 11)),
        (True, (11, 9, 11), Verdict.STALE, (10, 10, 11)),
        (False, (9, 10, 11), Verdict.STALE, (10, 10, 10)),
        (False, (11, 10, 11), Verdict.ORDINARY, (11, 10, 10)),
        (False, (11, 11, 10), Verdict.TELEPORT, (11, 11, 10)),
    ],
)
def test_a_position_is_judged_by_position_teleport_and_force(local, incoming, verdict, stored):
    held = stamps()
    assert held.judge_position(position(ME, HOME, *incoming), local=local) is verdict
    assert (held.position, held.teleport, held.force_position) == stored


@pytest.mark.parametrize(
    ("incoming", "passes", "stored"),
    [
        ((11, 10), True, (11, 10)),
        ((11, 11), True, (11, 11)),
        ((10, 11), False, (10, 10)),
        ((11, 9), False, (11, 10)),
    ],
)
def test_a_motion_spends_its_stamp_even_under_old_server_control(incoming, passes, stored):
    held = stamps()
    movement, control = incoming
    motion = m.UpdateMotion(
        guid=ME, movement_seq=movement, server_control_seq=control, motion=m.InterpretedMotion()
    )
    assert held.admit_motion(motion) is passes
    assert (held.movement, held.server_control) == stored


def test_stamps_wrap():
    held = Stamps(*[0xFFFF] * 9)
    assert held.advance("state", 0)
    assert not held.advance("state", 0xFFFF)
