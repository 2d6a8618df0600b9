from portalspace.world.motion.progress import Headway


def test_going_to_and_fro_is_wasted_time_but_a_gain_or_a_fall_starts_afresh():
    headway = Headway()
    distances = [20, 22, 19.5, 22, 18.9, 19, 40, 39.5]
    assert [headway.wasted_after(1, each) for each in distances] == [0, 1, 2, 3, 0, 1, 0, 1]
