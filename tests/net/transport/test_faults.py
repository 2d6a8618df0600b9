import pytest

from portalspace.net.transport import faults
from portalspace.net.transport.faults import Faults, Link

SENT = [number.to_bytes(2, "big") for number in range(2000)]


def carried(seed=1, **options):
    link = Link(Faults(**options), seed)
    for number, data in enumerate(SENT):
        link.send(data, number, number / 100)
    return link.arrivals(1e9)


def test_a_clean_link_only_delays():
    link = Link(Faults(delay=0.5), 0)
    link.send(b"b", "there", 1.0)
    link.send(b"a", "there", 1.0)
    assert (link.arrivals(1.4), link.next_deadline()) == ([], 1.5)
    assert link.arrivals(1.5) == [(b"b", "there"), (b"a", "there")]
    assert link.next_deadline() is None


def test_the_seed_decides_everything():
    options = {"loss": 0.2, "duplication": 0.2, "reordering": 0.2, "damage": 0.2}
    assert carried(1, **options) == carried(1, **options) != carried(2, **options)


def test_each_fault_happens_at_its_rate():
    assert len(carried(loss=0.2)) == pytest.approx(1600, abs=60)
    assert len(carried(duplication=0.2)) == pytest.approx(2400, abs=60)
    flipped = [(int.from_bytes(data, "big") ^ n).bit_count() for data, n in carried(damage=0.2)]
    assert (sum(flipped), max(flipped)) == (pytest.approx(400, abs=60), 1)
    reordered = [data for data, _ in carried(reordering=0.2)]
    assert sorted(reordered) == SENT != reordered


def test_a_blacked_out_or_full_link_drops(monkeypatch):
    monkeypatch.setattr(faults, "MAX_IN_FLIGHT", 1)
    link = Link(Faults(), 0)
    for data, blackout in [(b"dark", True), (b"kept", False), (b"full", False)]:
        link.blackout = blackout
        link.send(data, None, 0.0)
    assert (link.arrivals(0.0), link.dropped) == ([(b"kept", None)], 2)


@pytest.mark.parametrize("options", [{"loss": 1.1}, {"damage": float("nan")}, {"delay": -1}])
def test_impossible_faults_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Faults(**options)
