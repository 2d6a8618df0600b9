import pytest

from portalspace.world.motion.clock import ObjectClock


@pytest.fixture
def clock():
    clock = ObjectClock()
    clock.resume(100)
    return clock


def test_time_accrues_until_it_makes_a_step(clock):
    assert clock.quanta(100.02) == ()
    assert clock.quanta(100.04) == pytest.approx([0.04])


def test_a_long_wait_is_cut_into_steps(clock):
    assert clock.quanta(100.2) == pytest.approx([0.2])
    assert clock.quanta(100.8) == pytest.approx([0.2] * 3)
    assert clock.quanta(101.1) == pytest.approx([0.15] * 2)


def test_a_gap_of_over_two_seconds_is_dropped(clock):
    assert clock.quanta(102.5) == ()
    assert clock.quanta(102.6) == pytest.approx([0.1])


def test_only_time_since_meeting_the_host_counts(clock):
    clock.resume(107)
    assert clock.now == 7
