"""Durations by name, in histograms that can be sent between processes and added."""

from collections import defaultdict
from collections.abc import Mapping

import attrs
from hdrh.histogram import HdrHistogram

PERCENTILES = (50, 90, 95, 99)

_MICROSECONDS = 1_000_000
_LONGEST = 3600 * _MICROSECONDS
_DIGITS = 2


@attrs.frozen
class Percentiles:
    """Milliseconds, each within 1% of the truth."""

    count: int
    p50: float
    p90: float
    p95: float
    p99: float
    max: float


class Timings:
    """Its size does not grow with the number of durations. One over an hour counts as an hour."""

    def __init__(self) -> None:
        self._histograms: dict[str, HdrHistogram] = defaultdict(
            lambda: HdrHistogram(1, _LONGEST, _DIGITS)
        )

    def record(self, name: str, seconds: float) -> None:
        self._histograms[name].record_value(min(max(round(seconds * _MICROSECONDS), 0), _LONGEST))

    def take(self) -> dict[str, str]:
        """All that was recorded since the last call, encoded for `add`."""
        encoded = {name: each.encode().decode() for name, each in self._histograms.items()}
        self._histograms.clear()
        return encoded

    def add(self, encoded: Mapping[str, str]) -> None:
        for name, text in encoded.items():
            self._histograms[name].decode_and_add(text)

    def percentiles(self) -> dict[str, Percentiles]:
        return {name: _percentiles(each) for name, each in sorted(self._histograms.items())}


def _percentiles(histogram: HdrHistogram) -> Percentiles:
    values = histogram.get_percentile_to_value_dict([*PERCENTILES, 100])
    return Percentiles(
        histogram.get_total_count(), *(values[p] / 1000 for p in (*PERCENTILES, 100))
    )
