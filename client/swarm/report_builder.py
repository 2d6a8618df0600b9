"""Adds the workers' samples up into a report."""

import datetime
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import attrs

from portalspace.actors.errors import ConnectionLost, Error
from portalspace.actors.snapshot import Traffic
from portalspace.swarm.children import unpack_error
from portalspace.swarm.diagnosis import diagnose, merge_stalls
from portalspace.swarm.measurements import ClientCounts
from portalspace.swarm.report import Moment, Report, Stage
from portalspace.swarm.sample import Sample, total
from portalspace.swarm.thresholds import judge
from portalspace.swarm.timings import Timings
from portalspace.swarm.workload import Workload

MOST_MOMENTS = 1200
"""Past this the timeline is halved, and goes on at half the rate."""

_MIB = 1 << 20


class ReportBuilder:
    def __init__(self, workload: Workload, limits: Mapping[str, float]) -> None:
        self.workload = workload
        self.stage: Stage = "ramp"
        self.interrupted = False
        self.error: Error | None = None
        self.seconds = {"ramp": 0.0, "hold": 0.0}
        self.counts = ClientCounts()
        self._limits = limits
        self._started_at = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
        self._latest: Sequence[Sample] = ()
        self._latencies = Timings()
        self._lateness = {"ramp": Timings(), "hold": Timings()}
        self._steady = _Steady()
        self._timeline = _Timeline()

    def add(self, samples: Sequence[Sample], seconds: float) -> None:
        """Takes one sample from each worker, `seconds` after the last ones."""
        before, self._latest = self.counts, samples
        for sample in samples:
            self._latencies.add(sample.latencies)
        counts = self.counts = total(ClientCounts, (sample.counts for sample in samples))
        self.seconds[self.stage] += seconds
        for sample in samples:
            self._lateness[self.stage].add(sample.lateness)
        cores = sum(sample.cpu_seconds / sample.seconds for sample in samples if sample.seconds)
        rss = sum(sample.rss for sample in samples)
        self._timeline.add(samples, sum(self.seconds.values()), counts, cores, rss)
        if self.stage == "hold" and before.in_world == counts.in_world == counts.entered:
            self._steady.add(seconds, counts.in_world, cores, rss)
        if self.stage == "ramp" and not any(sample.ramping for sample in samples):
            self.stage = "hold"
            if not counts.entered:
                self.error = unpack_error(next(filter(None, (s.login_error for s in samples))))

    def finish(self, samples: Sequence[Sample]) -> None:
        """Takes the samples from after the log-off, whose counts of traffic are complete."""
        self.stage = "done"
        if len(samples) >= len(self._latest):
            self._latest = samples
        for sample in samples:
            self._latencies.add(sample.latencies)
        unanswered = sum(sample.counts.unanswered_log_offs for sample in samples)
        self.counts.unanswered_log_offs = unanswered
        # A server that fell over within a link timeout of the end has dropped nobody yet.
        if 0 < self.counts.in_world <= unanswered:
            self.error = self.error or ConnectionLost("the server stopped answering before the end")

    def report(self) -> Report:
        traffic = total(Traffic, (sample.traffic for sample in self._latest))
        lateness = {stage: timings.percentiles() for stage, timings in self._lateness.items()}
        latencies = self._latencies.percentiles()
        stalls = merge_stalls(stall for sample in self._latest for stall in sample.stalls)
        failures = _added(sample.failed_actions for sample in self._latest)
        failed = sum(failures.values())
        finished = failed + sum(sample.successful_actions for sample in self._latest)
        report = Report(
            started_at=self._started_at,
            plan=self.workload,
            stage=self.stage,
            interrupted=self.interrupted,
            error=str(self.error) if self.error else None,
            ramp_seconds=round(self.seconds["ramp"], 2),
            held_seconds=round(self.seconds["hold"], 2),
            **attrs.asdict(self.counts),
            rss_mib_per_client=self._steady.rss_mib,
            core_percent_per_client=self._steady.core_percent,
            latency_ms=latencies,
            failed_actions=failures,
            failed_actions_percent=_percent(failed, finished),
            unfinished_actions=_added(sample.unfinished_actions for sample in self._latest),
            stall_seconds=max((stall.seconds for stall in stalls), default=0.0),
            stalls=stalls,
            scheduler_lateness_ms=lateness["hold"].get("timers"),
            queue_wait_ms=lateness["hold"].get("messages"),
            traffic=traffic,
            loss_percent={
                "inbound": _percent(traffic.retransmissions_received, traffic.datagrams_received),
                "outbound": _percent(traffic.retransmissions_sent, traffic.datagrams_sent),
            },
            errors=_added(sample.errors for sample in self._latest),
            warnings=list(diagnose(stalls, latencies.get("echo"), lateness)),
            timeline=list(self._timeline.moments),
        )
        return judge(report, self._limits)


class _Steady:
    """The cost of a client while all that have entered are in the world."""

    def __init__(self) -> None:
        self.rss_mib: float | None = None
        self.core_percent: float | None = None
        self._client_seconds = self._cpu_seconds = 0.0

    def add(self, seconds: float, clients: int, cores: float, rss: int) -> None:
        self._client_seconds += clients * seconds
        self._cpu_seconds += cores * seconds
        if self._client_seconds:
            self.core_percent = round(100 * self._cpu_seconds / self._client_seconds, 5)
            self.rss_mib = max(self.rss_mib or 0.0, round(rss / _MIB / clients, 4))


class _Timeline:
    def __init__(self) -> None:
        self.moments: list[Moment] = []
        self._stride, self._count = 1, 0

    def add(
        self,
        samples: Sequence[Sample],
        seconds: float,
        counts: ClientCounts,
        cores: float,
        rss: int,
    ) -> None:
        timings = Timings()
        for sample in samples:
            timings.add(sample.latencies | sample.lateness)
        moment = Moment(
            seconds=round(seconds, 2),
            in_world=counts.in_world,
            drops=counts.drops,
            core_percent=round(100 * cores, 1),
            rss_mib=round(rss / _MIB, 1),
            p99_ms={name: spread.p99 for name, spread in timings.percentiles().items()},
        )
        if self._count % self._stride:
            moment = _worse_of(self.moments.pop(), moment)
        elif len(self.moments) == MOST_MOMENTS:
            self.moments = list(map(_worse_of, self.moments[::2], self.moments[1::2]))
            self._stride *= 2
        self.moments.append(moment)
        self._count += 1


def _worse_of(earlier: Moment, later: Moment) -> Moment:
    """Merges two moments, keeping the worse of each figure so that no spike is lost."""
    return attrs.evolve(
        later,
        in_world=min(earlier.in_world, later.in_world),
        core_percent=max(earlier.core_percent, later.core_percent),
        rss_mib=max(earlier.rss_mib, later.rss_mib),
        p99_ms=earlier.p99_ms
        | {name: max(ms, earlier.p99_ms.get(name, 0.0)) for name, ms in later.p99_ms.items()},
    )


def _added(counts: Iterable[Mapping[str, int]]) -> dict[str, int]:
    return dict(sum(map(Counter, counts), Counter[str]()).most_common())


def _percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 2) if whole else 0.0
