from hashlib import sha256

import pytest

from portalspace.net.capture import Direction, in_handling_order
from portalspace.net.transport.fragments import FRAGMENT_ID
from tests.conformance import ROOT, capture_names, load, needs_captures
from tests.net.capture.support import read, sequences

pytestmark = [pytest.mark.conformance, needs_captures]


def digest(messages, direction):
    return sha256(b"".join(m.payload for m in messages if m.direction is direction)).hexdigest()


@pytest.mark.parametrize("name", capture_names())
def test_capture_gives_its_expected_messages(name):
    expected = load(f"captures/{name}.expected.json")
    capture, messages = read((ROOT / "captures" / expected["capture"]).read_bytes())
    for total in ("records", "datagrams", "fragments", "duplicate_fragments", "messages"):
        assert getattr(capture.totals, total) == expected[total], total
    assert capture.totals.seconds == pytest.approx(expected["seconds"], abs=0.001)
    assert capture.warnings == []
    assert {d: digest(messages, d) for d in Direction} == expected["sha256"]
    if "sha256_by_sequence" in expected:
        by_sequence = sorted(messages, key=lambda message: message.sequence)
        assert {d: digest(by_sequence, d) for d in Direction} == expected["sha256_by_sequence"]

    located = {(message.record, message.sequence) for message in messages}
    rows = [row for rows in expected.values() if isinstance(rows, list) for row in rows]
    assert {(r["record"], r["message_seq"]) for r in rows if "message_seq" in r} <= located

    handled = list(in_handling_order(messages))
    assert sorted(m.payload for m in handled) == sorted(m.payload for m in messages)
    from_ace = [m for m in handled if m.direction == "s2c" and m.fragment_id == FRAGMENT_ID]
    assert sequences(from_ace) == sorted(sequences(from_ace))
