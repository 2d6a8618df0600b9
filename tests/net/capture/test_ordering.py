from portalspace.net.capture import (
    CapturedConnection,
    CapturedMessage,
    Direction,
    in_handling_order,
)
from portalspace.net.capture.ordering import HOLD_SECONDS, MAX_HELD
from portalspace.net.transport.fragments import FRAGMENT_ID


def arrival(sequence, time=0.0, connection=0, login=True, id_=FRAGMENT_ID):
    origin = CapturedConnection(connection, ("::1", 50000), ("::1", 9000), login)
    return CapturedMessage(0, time, Direction.TO_CLIENT, origin, sequence, id_, 9, b"")


def handled(*messages):
    return [(message.sequence, message.time) for message in in_handling_order(messages)]


def test_a_message_waits_for_the_one_it_overtook():
    assert handled(arrival(1, 1), arrival(0, 2), arrival(2, 3)) == [(0, 2), (1, 2), (2, 3)]


def test_a_start_in_mid_session_waits_for_nothing_earlier():
    messages = iter([arrival(sequence, login=False) for sequence in (70, 72, 71)])
    ordered = in_handling_order(messages)
    assert next(ordered).sequence == 70
    assert next(messages).sequence == 72


def test_a_gap_that_stays_open_is_stepped_over_and_keeps_the_true_times():
    late = 2 + HOLD_SECONDS
    messages = arrival(0, 0), arrival(2, 1), arrival(3, late), arrival(1, late)
    assert handled(*messages) == [(0, 0), (2, 1), (3, late), (1, late)]


def test_only_so_many_messages_wait():
    messages = (arrival(sequence) for sequence in range(1, 2 * MAX_HELD))
    assert next(in_handling_order(messages)).sequence == 1
    assert next(messages).sequence == MAX_HELD + 2


def test_an_old_connection_ends_before_a_new_one_begins():
    assert handled(arrival(5), arrival(0, connection=1)) == [(5, 0), (0, 0)]


def test_the_original_servers_messages_stay_in_order_of_arrival():
    assert handled(arrival(9, id_=3), arrival(4, id_=2)) == [(9, 0), (4, 0)]
