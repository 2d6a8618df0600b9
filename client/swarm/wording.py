"""A report in words and rows, the same for the terminal and the page."""

import attrs

from portalspace.swarm.report import Check, Report
from portalspace.swarm.timings import PERCENTILES, Percentiles

LATENCY_HEADINGS = ("ms", "count", "failed", *(f"p{each}" for each in PERCENTILES), "max")

_FIRST_ROWS = ("ramp_wait", "login", "create_character", "enter_world", "echo", "log_off")
_NOTHING = "-"


def number(value: float | None) -> str:
    """Three significant figures, and no exponent."""
    if value is None:
        return _NOTHING
    return f"{value:,.0f}" if value >= 100 else f"{float(f'{value:.3g}'):f}".rstrip("0").rstrip(".")


def describe_workload(report: Report) -> str:
    workload = report.plan
    target = workload.server or "the sandbox"
    loss = f" at {100 * workload.loss:g}% loss" if workload.loss else ""
    clients = "1 client" if workload.clients == 1 else f"{workload.clients:,} clients"
    return f"{clients} ({workload.behaviour}) against {target}{loss}"


def describe_progress(report: Report) -> str:
    ramp, held = f"{report.ramp_seconds:.0f} s", f"{report.held_seconds:.0f} s"
    return {
        "ramp": f"Ramping for {ramp}: {report.started:,} started",
        "hold": f"Holding for {held} of {report.plan.seconds:g}",
        "log-off": "Logging off",
        "done": f"Ramped for {ramp} and held for {held}"
        + (", then was interrupted" if report.interrupted else ""),
    }[report.stage]


def headline_figures(report: Report) -> dict[str, str]:
    loss = report.loss_percent
    return {
        "in the world": f"{report.in_world:,}",
        "failed": f"{report.failed:,}",
        "dropped": f"{report.dropped:,}",
        "longest stall, s": number(report.stall_seconds),
        "% resent in / out": f"{number(loss['inbound'])} / {number(loss['outbound'])}",
        "MiB each": number(report.rss_mib_per_client),
        "% core each": number(report.core_percent_per_client),
    }


def latency_rows(report: Report) -> list[tuple[str, ...]]:
    actions = sorted({*report.latency_ms, *report.failed_actions} - {*_FIRST_ROWS})
    rows = [
        _row(name, report.latency_ms.get(name), report.failed_actions.get(name))
        for name in (*filter(report.latency_ms.get, _FIRST_ROWS), *actions)
    ]
    own = {"own timer lateness": report.scheduler_lateness_ms, "own queue": report.queue_wait_ms}
    return rows + [_row(name, spread, None) for name, spread in own.items() if spread]


def describe_check(check: Check) -> str:
    found = "was not measured" if check.value is None else f"is {check.value:g}"
    return f"{check.figure} {found}, and its limit is {check.limit:g}"


def describe_failures(report: Report) -> list[str]:
    return [f"Failed: {describe_check(check)}." for check in report.checks if not check.passed]


def _row(name: str, spread: Percentiles | None, failed: int | None) -> tuple[str, ...]:
    count, *times = attrs.astuple(spread) if spread else (0, *[None] * (len(PERCENTILES) + 1))
    return name, number(count), number(failed), *map(number, times)
