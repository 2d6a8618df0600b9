"""Says whether the server or the load generator was the slow one, and on what evidence."""

from collections.abc import Iterable, Iterator, Mapping

import attrs

from portalspace.swarm.probe import Stall
from portalspace.swarm.timings import Percentiles

SATURATED_MS = 50.0
SLOW_ECHO_MS = 500.0

_TURNS_IN_AN_ECHO = 10
"""A ping and its answer wait in the generator's queue at most about so many times."""

_ADVICE = {
    "ramp": "so login times include its own delay. Lower --ramp or add --processes",
    "hold": "so latencies include its own delay. Add --processes or use fewer clients",
}


def merge_stalls(stalls: Iterable[Stall]) -> list[Stall]:
    """Every worker sees the same stall of the server, each at slightly different times."""
    merged: list[Stall] = []
    for stall in sorted(stalls, key=lambda each: (each.cause, each.start)):
        if merged and merged[-1].cause == stall.cause and stall.start < merged[-1].end - 0.05:
            seconds = round(max(merged[-1].end, stall.end) - merged[-1].start, 2)
            stall = attrs.evolve(merged.pop(), seconds=seconds)
        merged.append(stall)
    return sorted(merged, key=lambda each: each.start)


def diagnose(
    stalls: Iterable[Stall],
    echo: Percentiles | None,
    lateness: Mapping[str, Mapping[str, Percentiles]],
) -> Iterator[str]:
    """`lateness` has the generator's own delays in each stage of the run."""
    longest = {stall.cause: stall for stall in sorted(stalls, key=lambda each: each.seconds)}
    if stall := longest.get("server"):
        yield (
            f"The server answered no ping for {stall.seconds:.1f} s, from {stall.start:.0f} s into "
            "the run. The load generator kept to its schedule meanwhile."
        )
    if stall := longest.get("generator"):
        yield (
            f"The load generator stood still for {stall.seconds:.1f} s, from {stall.start:.0f} s "
            "into the run. A behaviour may be blocking, or the machine may be busy."
        )
    late = {
        stage: max((each.p99 for each in delays.values()), default=0.0)
        for stage, delays in lateness.items()
    }
    worst = max(late.values())
    if echo and echo.p99 > max(SLOW_ECHO_MS, _TURNS_IN_AN_ECHO * worst):
        if not longest:
            yield (
                f"The server or the network was slow. At the 99th percentile an echo took "
                f"{echo.p99:.0f} ms, while the load generator ran only {worst:.0f} ms late."
            )
        return
    for stage, milliseconds in late.items():
        if milliseconds > SATURATED_MS:
            yield (
                f"The load generator was saturated during the {stage}: it ran {milliseconds:.0f} "
                f"ms late at the 99th percentile, {_ADVICE[stage]}."
            )
