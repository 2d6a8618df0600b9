"""Properties of every declared message."""

from contextlib import suppress

import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

from portalspace.net.messages import MalformedMessage, Tell, encode
from tests.net.messages.samples import sample
from tests.net.messages.support import DECODERS, declared

every_message = pytest.mark.parametrize(
    ("direction", "cls"), [pytest.param(*each, id=each[1].__name__) for each in declared()]
)


@st.composite
def messages(draw, cls):
    """Hypothesis makes every choice, so a failing message shrinks field by field."""
    return sample(cls, draw(st.randoms(use_true_random=False)))


@every_message
@settings(max_examples=20)
@given(data=st.data())
def test_a_message_survives_the_wire_and_damage_only_makes_it_malformed(direction, cls, data):
    decode, message = DECODERS[direction], data.draw(messages(cls))
    payload = encode(message)
    assert decode(payload) == message
    assert hash(decode(payload)) == hash(message)

    at, noise = data.draw(st.tuples(st.integers(0, len(payload)), st.binary(max_size=200)))
    for damaged in (
        payload[:at],
        payload[:at] + noise,
        payload[:at] + b"\xff" * 4 + payload[at + 4 :],
        payload[:at] + noise[:1] + payload[at + 1 :],
    ):
        with suppress(MalformedMessage):
            decode(damaged)


def test_a_failing_message_shrinks_to_the_field_at_fault():
    assert find(messages(Tell), lambda tell: tell.sender) == Tell("", "a", 0, 0, 0)


@given(st.binary(max_size=64), st.sampled_from(list(DECODERS.values())))
def test_any_bytes_decode_or_are_malformed(data, decode):
    with suppress(MalformedMessage):
        assert decode(data).opcode == int.from_bytes(data[:4], "little")
