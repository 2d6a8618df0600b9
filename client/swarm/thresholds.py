"""Limits on a report's figures, which decide whether the run has passed."""

import difflib
import math
from collections.abc import Iterable, Mapping

import attrs

from portalspace.actors.errors import ConfigError
from portalspace.swarm.measurements import ACTIONS
from portalspace.swarm.report import Check, Report
from portalspace.swarm.timings import PERCENTILES

DEFAULTS = {
    "failed": 0.0,
    "dropped": 0.0,
    "crashed": 0.0,
    "stall_seconds": 5.0,
    "failed_actions_percent": 50.0,
}

_PLAIN = (*DEFAULTS, "drops", "rss_mib_per_client", "core_percent_per_client", "ramp_seconds")
_TIMED = (
    "ramp_wait",
    "login",
    "create_character",
    "enter_world",
    "echo",
    "log_off",
    "lateness",
    *ACTIONS,
)
_STATISTICS = (*(f"p{percentile}" for percentile in PERCENTILES), "max")
FIGURES = {*_PLAIN, "failed_actions", "loss_percent"} | {
    f"{name}.{statistic}" for name in _TIMED for statistic in _STATISTICS
}


def parse_limits(texts: Iterable[str]) -> dict[str, float]:
    """Reads the likes of "echo.p99=200". They add to the defaults, or replace them."""
    return DEFAULTS | dict(map(_parse, texts))


def judge(report: Report, limits: Mapping[str, float]) -> Report:
    checks = []
    for figure, limit in limits.items():
        value = _read(report, figure)
        checks.append(Check(figure, limit, value, value is not None and value <= limit))
    whole = report.error is None and not report.interrupted
    passed = whole and all(check.passed for check in checks)
    return attrs.evolve(report, checks=checks, passed=passed)


def _parse(text: str) -> tuple[str, float]:
    name, _, number = text.partition("=")
    figure = name.strip().lower().replace("-", "_")
    if figure not in FIGURES:
        (likeliest,) = difflib.get_close_matches(figure, FIGURES, n=1, cutoff=0)
        raise ConfigError(f"there is no figure {name.strip()!r} to limit; try {likeliest}")
    try:
        limit = float(number)
    except ValueError:
        limit = math.nan
    if not 0 <= limit < math.inf:
        raise ConfigError(f"the limit in {text!r} must be a plain number, as in {figure}=100")
    return figure, limit


def _read(report: Report, figure: str) -> float | None:
    name, _, statistic = figure.partition(".")
    if statistic:
        spread = report.scheduler_lateness_ms if name == "lateness" else report.latency_ms.get(name)
        return getattr(spread, statistic) if spread else None
    if figure == "failed_actions":
        return sum(report.failed_actions.values())
    if figure == "loss_percent":
        return max(report.loss_percent.values())
    value: float | None = getattr(report, figure)
    return value
