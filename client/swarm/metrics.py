"""The latest report as Prometheus metrics, on 127.0.0.1."""

import contextlib
from collections.abc import Iterator, Mapping

import attrs
from prometheus_client import CollectorRegistry, Metric, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from portalspace.actors.errors import ConfigError
from portalspace.swarm.report import Report
from portalspace.swarm.timings import PERCENTILES, Percentiles

_HOST = "127.0.0.1"
_PREFIX = "portalspace_swarm_"
_STATES = ("started", "entered", "in_world", "failed", "dropped", "crashed")


class Metrics(Collector):
    """The server's threads read only a finished report, so there is no lock."""

    url = ""
    _report: Report | None = None

    def show(self, report: Report) -> None:
        self._report = report

    def collect(self) -> Iterator[Metric]:
        if (report := self._report) is None:
            return
        clients = {state: getattr(report, state) for state in _STATES}
        yield _family(GaugeMetricFamily, "clients", "Clients by state.", "state", clients)
        yield CounterMetricFamily(f"{_PREFIX}drops", "Sessions lost in the world.", report.drops)
        yield GaugeMetricFamily(
            f"{_PREFIX}stall_seconds", "The longest so far.", report.stall_seconds
        )
        traffic, failures = attrs.asdict(report.traffic), report.failed_actions
        yield _family(CounterMetricFamily, "traffic", "Messages and datagrams.", "kind", traffic)
        yield _family(CounterMetricFamily, "failed_actions", "By action.", "name", failures)
        yield _summary("latency_seconds", "Since the start of the run.", report.latency_ms)
        own = {"timers": report.scheduler_lateness_ms, "messages": report.queue_wait_ms}
        yield _summary("lateness_seconds", "The generator's own, during the hold.", own)


@contextlib.contextmanager
def serve_metrics(port: int) -> Iterator[Metrics]:
    metrics, registry = Metrics(), CollectorRegistry()
    registry.register(metrics)
    try:
        server, thread = start_http_server(port, _HOST, registry)
    except OSError as error:
        raise ConfigError(f"cannot serve metrics on port {port}: {error.strerror}") from None
    metrics.url = f"http://{_HOST}:{server.server_port}/metrics"
    try:
        yield metrics
    finally:
        server.shutdown()
        server.server_close()
        thread.join()


def _family(
    kind: type[GaugeMetricFamily | CounterMetricFamily],
    name: str,
    text: str,
    label: str,
    values: Mapping[str, int],
) -> Metric:
    family = kind(_PREFIX + name, text, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def _summary(name: str, text: str, spreads: Mapping[str, Percentiles | None]) -> Metric:
    summary = Metric(_PREFIX + name, text, "summary")
    for key, spread in spreads.items():
        if spread is not None:
            summary.add_sample(f"{summary.name}_count", {"name": key}, spread.count)
            for percentile in PERCENTILES:
                labels = {"name": key, "quantile": str(percentile / 100)}
                summary.add_sample(summary.name, labels, getattr(spread, f"p{percentile}") / 1000)
    return summary
