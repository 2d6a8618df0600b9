"""A swarm as the command line runs it: watched while it lasts, and reported when it ends."""

import contextlib
import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path

import attrs
import trio

from portalspace.actors.errors import ConfigError
from portalspace.actors.session.login import Login
from portalspace.api.scripts import find_password
from portalspace.cli.output import complain, plain, print_json
from portalspace.hosting.paths import user_path
from portalspace.hosting.signals import on_stop_signal
from portalspace.swarm import terminal
from portalspace.swarm.accounts import Accounts
from portalspace.swarm.coordinator import coordinate
from portalspace.swarm.metrics import serve_metrics
from portalspace.swarm.page import render_page
from portalspace.swarm.report import Report
from portalspace.swarm.report_builder import ReportBuilder
from portalspace.swarm.thresholds import parse_limits
from portalspace.swarm.wording import describe_failures
from portalspace.swarm.workload import Workload

_SANDBOX_PASSWORD = "practice"


def run_swarm(
    workload: Workload,
    limits: Iterable[str],
    *,
    json_file: Path | None,
    html_file: Path | None,
    metrics_port: int | None,
    as_json: bool,
) -> Report:
    """An error after the first login is raised once the reports are out."""
    builder = ReportBuilder(workload, parse_limits(limits))
    formats: list[tuple[Path | None, Callable[[Report], str]]] = [
        (json_file, lambda report: json.dumps(plain(report), indent=1) + "\n"),
        (html_file, render_page),
    ]
    files = {_writable(path): render for path, render in formats if path}
    password = _SANDBOX_PASSWORD if workload.server is None else find_password(workload.accounts)
    Login(Accounts(workload.accounts).account(workload.numbers[-1]), password).validate()
    with contextlib.ExitStack() as stack:
        watchers: list[Callable[[Report], None]] = []
        if metrics_port is not None:
            metrics = stack.enter_context(serve_metrics(metrics_port))
            complain(f"Metrics are at {metrics.url}")
            watchers.append(metrics.show)
        watchers.append(stack.enter_context(terminal.live_table()))
        try:
            trio.run(_coordinate_until_stopped, builder, password, watchers)
        except* KeyboardInterrupt:  # a second Ctrl-C, which cuts the log-off short
            builder.stage, builder.interrupted = "done", True
    report = builder.report()
    if as_json:
        print_json(attrs.asdict(report))
        for line in (*report.warnings, *describe_failures(report)):
            complain(line)
    else:
        terminal.print_report(report)
    for path, render in files.items():
        try:
            path.write_text(render(report), encoding="utf-8", errors="backslashreplace")
        except OSError as error:
            builder.error = ConfigError(f"cannot write {path}: {error.strerror}")
    if builder.error:
        raise builder.error
    return report


async def _coordinate_until_stopped(
    builder: ReportBuilder, password: str, watchers: list[Callable[[Report], None]]
) -> None:
    def show() -> None:
        report = builder.report()
        for watcher in watchers:
            watcher(report)

    stop = trio.Event()
    with on_stop_signal(stop.set):
        await coordinate(builder, password, stop, show)


def _writable(path: Path) -> Path:
    """Checks before the run, which may be long, and leaves any older report alone."""
    path = user_path(path)
    if not path.parent.is_dir():
        raise ConfigError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise ConfigError(f"cannot write {path}: permission denied")
    return path
