import pytest

from portalspace import ConfigError, ConnectionLost, CredentialError
from portalspace.actors.snapshot import Traffic
from portalspace.runtime import ManualDispatcher
from portalspace.swarm import report_builder
from portalspace.swarm.lateness import watch_lateness
from portalspace.swarm.measurements import ClientCounts
from portalspace.swarm.probe import Stall
from portalspace.swarm.thresholds import FIGURES, parse_limits
from tests.client.swarm.support import MIB, builder_of, encoded, sample


def test_percentiles_are_those_of_all_workers_together():
    quick = sample(latencies=encoded(echo=range(1, 901)))
    slow = sample(latencies=encoded(echo=range(901, 1001)))
    echo = builder_of([quick, slow]).report().latency_ms["echo"]
    assert echo.count == 1000
    expected = pytest.approx((500, 900, 950, 990, 1000), rel=0.01)
    assert (echo.p50, echo.p90, echo.p95, echo.p99, echo.max) == expected


def test_a_client_costs_what_it_does_while_all_are_in_the_world():
    costly = {"cpu_seconds": 0.9, "rss": 900 * MIB}
    report = builder_of(
        [sample(4, ramping=True, **costly), sample(6)],
        [sample(4, **costly), sample(6)],
        [sample(4, cpu_seconds=0.01, rss=30 * MIB), sample(6, cpu_seconds=0.03, rss=40 * MIB)],
        [sample(counts=ClientCounts(entered=4, in_world=3), **costly), sample(6)],
        [sample(4, **costly), sample(6)],
        [sample(4, cpu_seconds=0.01, rss=20 * MIB), sample(6, cpu_seconds=0.01, rss=40 * MIB)],
    ).report()
    assert (report.ramp_seconds, report.held_seconds) == (2, 4)
    assert (report.core_percent_per_client, report.rss_mib_per_client) == (0.3, 7)


def test_loss_is_the_share_of_datagrams_that_were_repeats():
    traffic = Traffic(0, 0, 0, 200, 400, retransmissions_sent=2, retransmissions_received=40)
    report = builder_of([sample(traffic=traffic)] * 2).report()
    assert report.loss_percent == {"inbound": 10, "outbound": 1}
    assert report.traffic.datagrams_sent == 400


@pytest.mark.parametrize("late", ["timers", "messages"])
def test_a_saturated_generator_says_so(late):
    calm, behind = (sample(lateness=encoded(**{late: [ms]})) for ms in (20, 200))
    assert builder_of(calm, calm).report().warnings == []
    (warning,) = builder_of(calm, behind).report().warnings
    assert "saturated during the hold" in warning


def test_lateness_covers_timers_and_the_queue():
    now = 0.0
    dispatcher = ManualDispatcher(lambda: now)
    timings = watch_lateness(dispatcher)
    dispatcher.pump(1)
    now = 0.3
    dispatcher.pump()
    now = 0.9
    dispatcher.pump()
    worst = {name: spread.max for name, spread in timings.percentiles().items()}
    assert worst == pytest.approx({"messages": 300, "timers": 500}, rel=0.01)


def test_a_long_timeline_is_thinned_and_keeps_its_spike(monkeypatch):
    monkeypatch.setattr(report_builder, "MOST_MOMENTS", 4)
    seconds = [sample() for _ in range(21)]
    seconds[2] = sample(3, latencies=encoded(echo=[0.2]))
    timeline = builder_of(*seconds).report().timeline
    assert [(at.seconds, at.in_world, at.p99_ms) for at in timeline] == [
        (8, 3, {"echo": 0.2}),
        (16, 10, {}),
        (21, 10, {}),
    ]


def test_when_nobody_gets_in_the_first_error_is_the_runs():
    builder = builder_of(sample(0, login_error={"kind": "CredentialError", "text": "wrong"}))
    assert isinstance(builder.error, CredentialError)
    assert not builder.report().passed


@pytest.mark.parametrize(("unanswered", "error"), [(9, type(None)), (10, ConnectionLost)])
def test_a_server_that_answers_no_log_off_had_stopped(unanswered, error):
    builder = builder_of(sample())
    builder.finish([sample(counts=ClientCounts(unanswered_log_offs=unanswered))])
    assert isinstance(builder.error, error)
    assert builder.report().in_world == 10


@pytest.mark.parametrize(
    ("limits", "broken"),
    [
        ([], ["dropped"]),
        (["dropped=1"], []),
        (["dropped=1", " Echo.P99 = 101 "], []),
        (["dropped=1", "echo.p99=99"], ["echo.p99"]),
        (["dropped=1", "move-to.p50=1e6"], ["move_to.p50"]),
    ],
)
def test_a_figure_over_its_limit_or_never_measured_fails(limits, broken):
    second = sample(counts=ClientCounts(entered=10, dropped=1), latencies=encoded(echo=[100]))
    report = builder_of(second, limits=limits).report()
    assert [check.figure for check in report.checks if not check.passed] == broken
    assert report.passed == (not broken)


def test_every_figure_can_be_limited():
    report = builder_of(sample(), limits=[f"{figure}=1" for figure in FIGURES]).report()
    assert {check.figure for check in report.checks} == FIGURES


@pytest.mark.parametrize(
    ("text", "cause"),
    [("eco.p99=1", "try echo.p99"), ("drops", "drops=100"), ("drops=nan", "plain number")],
)
def test_a_mistyped_limit_is_explained(text, cause):
    with pytest.raises(ConfigError, match=cause):
        parse_limits([text])


def test_a_stall_that_two_workers_saw_is_one_stall():
    first = sample(stalls=[Stall(3.0, 14.0, "server"), Stall(30.0, 2.0, "generator")])
    report = builder_of([first, sample(stalls=[Stall(3.25, 14.0, "server")])]).report()
    assert report.stalls == [Stall(3.0, 14.25, "server"), Stall(30.0, 2.0, "generator")]


@pytest.mark.parametrize(
    ("echo", "late", "culprit"),
    [(3000, 100, "The server or the network was slow"), (600, 100, "The load generator was sat")],
)
def test_a_slow_echo_is_blamed_on_the_generator_only_if_its_lateness_explains_it(
    echo, late, culprit
):
    second = sample(latencies=encoded(echo=[echo]), lateness=encoded(timers=[late]))
    (warning,) = builder_of(sample(), second).report().warnings
    assert warning.startswith(culprit)
