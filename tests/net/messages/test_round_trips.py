"""Properties of every declared message."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from portalspace.net.messages import MalformedMessage, encode
from tests.net.messages.samples import sample
from tests.net.messages.support import DECODERS, declared

randoms = st.randoms(use_true_random=True)


@settings(max_examples=30)
@given(randoms)
def test_every_message_survives_the_wire(random):
    for direction, cls in declared():
        message = sample(cls, random)
        decoded = DECODERS[direction](encode(message))
        assert decoded == message
        assert hash(decoded) == hash(message)


@settings(max_examples=30)
@given(randoms, st.binary(max_size=200))
def test_damaged_bytes_decode_or_are_malformed(random, noise):
    for direction, cls in declared():
        data = encode(sample(cls, random))
        at = random.randrange(len(data) + 1)
        for damaged in (
            data[:at],
            data[:at] + noise,
            data[:at] + b"\xff" * 4 + data[at + 4 :],
            data[:at] + random.randbytes(1) + data[at + 1 :],
        ):
            with suppress(MalformedMessage):
                DECODERS[direction](damaged)


@given(st.binary(max_size=64), st.sampled_from(list(DECODERS.values())))
def test_any_bytes_decode_or_are_malformed(data, decode):
    with suppress(MalformedMessage):
        assert decode(data).opcode == int.from_bytes(data[:4], "little")
