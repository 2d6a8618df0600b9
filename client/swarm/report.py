"""The figures of a run, whole or so far. Its fields are the keys of the JSON report."""

from typing import Literal

import attrs

from portalspace.actors.snapshot import Traffic
from portalspace.swarm.probe import Stall
from portalspace.swarm.timings import Percentiles
from portalspace.swarm.workload import Workload

VERSION = 1

Stage = Literal["ramp", "hold", "log-off", "done"]


@attrs.frozen(kw_only=True)
class Moment:
    """A point of the timeline. The rates and percentiles cover the time since the one before."""

    seconds: float
    in_world: int
    drops: int
    core_percent: float
    rss_mib: float
    p99_ms: dict[str, float]


@attrs.frozen
class Check:
    """It fails if its `value` was never measured."""

    figure: str
    limit: float
    value: float | None
    passed: bool


@attrs.frozen(kw_only=True)
class Report:
    version: int = VERSION
    started_at: str
    plan: Workload
    stage: Stage
    interrupted: bool
    error: str | None
    ramp_seconds: float
    held_seconds: float

    started: int
    entered: int
    in_world: int
    failed: int
    dropped: int
    drops: int
    crashed: int
    unanswered_log_offs: int

    rss_mib_per_client: float | None
    core_percent_per_client: float | None
    latency_ms: dict[str, Percentiles]
    failed_actions: dict[str, int]
    failed_actions_percent: float
    unfinished_actions: dict[str, int]
    stall_seconds: float
    stalls: list[Stall]
    scheduler_lateness_ms: Percentiles | None
    queue_wait_ms: Percentiles | None
    traffic: Traffic
    loss_percent: dict[str, float]
    errors: dict[str, int]
    warnings: list[str]
    checks: list[Check] = attrs.Factory(list)
    passed: bool = False
    timeline: list[Moment]
