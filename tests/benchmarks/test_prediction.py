import pytest

from benchmarks.prediction import measure
from tests.conformance import ROOT, needs_captures


@pytest.mark.conformance
@needs_captures
def test_predicting_a_real_bodys_next_position_beats_holding_its_last():
    everything, moving = measure(ROOT / "captures" / "training-academy.pcap")
    assert everything.count > 300
    assert moving.count > 100
    assert moving.predicted.median < 0.7 * moving.held.median
    assert moving.predicted.p95 < 0.3 * moving.held.p95
