"""What a worker tells the coordinator."""

from collections.abc import Iterable
from typing import TypeVar

import attrs

from portalspace.actors.snapshot import Traffic
from portalspace.swarm.measurements import ClientCounts
from portalspace.swarm.probe import Stall

Counts = TypeVar("Counts", ClientCounts, Traffic)


@attrs.frozen(kw_only=True)
class Sample:
    """`seconds`, `cpu_seconds` and the timings cover the time since the sample before."""

    ramping: bool
    login_error: dict[str, str] | None
    counts: ClientCounts
    traffic: Traffic
    failed_actions: dict[str, int]
    unfinished_actions: dict[str, int]
    successful_actions: int
    stalls: list[Stall]
    errors: dict[str, int]
    latencies: dict[str, str]
    lateness: dict[str, str]
    seconds: float
    cpu_seconds: float
    rss: int


def total(kind: type[Counts], parts: Iterable[Counts]) -> Counts:
    listed = list(parts)
    return kind(*(sum(getattr(part, name) for part in listed) for name in attrs.fields_dict(kind)))
