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
from portalspace.cli.common import on_stop_signal
from portalspace.cli.output import complain, plain, print_json
from portalspace.hosting.paths import user_path
from portalspace.swarm import terminal
from portalspace.swarm.accounts import Accounts
from portalspace.swarm.conductor import conduct
from portalspace.swarm.metrics import serve_metrics
from portalspace.swarm.page import render_page
from portalspace.swarm.plan import Plan
from portalspace.swarm.report import Report
from portalspace.swarm.tally import Tally
from portalspace.swarm.thresholds import parse_limits
from portalspace.swarm.wording import describe_failures

_SANDBOX_PASSWORD = "practice"


def run_swarm(
    plan: Plan,
    limits: Iterable[str],
    *,
    json_file: Path | None,
    html_file: Path | None,
    metrics_port: int | None,
    as_json: bool,
) -> Report:
    """An error after the first login is raised once the reports are out."""
    tally = Tally(plan, parse_limits(limits))
    formats: list[tuple[Path | None, Callable[[Report], str]]] = [
        (json_file, lambda report: json.dumps(plain(report), indent=1) + "\n"),
        (html_file, render_page),
    ]
    files = {_writable(path): render for path, render in formats if path}
    password = _SANDBOX_PASSWORD if plan.server is None else find_password(plan.accounts)
    Login(Accounts(plan.accounts).account(plan.numbers[-1]), password).validate()
    with contextlib.ExitStack() as stack:
        watchers: list[Callable[[Report], None]] = []
        if metrics_port is not None:
            metrics = stack.enter_context(serve_metrics(metrics_port))
            complain(f"Metrics are at {metrics.url}")
            watchers.append(metrics.show)
        watchers.append(stack.enter_context(terminal.live_table()))
        try:
            trio.run(_conduct_until_stopped, tally, password, watchers)
        except* KeyboardInterrupt:  # a second Ctrl-C, which cuts the log-off short
            tally.stage, tally.interrupted = "done", True
    report = tally.report()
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
            tally.error = ConfigError(f"cannot write {path}: {error.strerror}")
    if tally.error:
        raise tally.error
    return report


async def _conduct_until_stopped(
    tally: Tally, password: str, watchers: list[Callable[[Report], None]]
) -> None:
    def show() -> None:
        report = tally.report()
        for watcher in watchers:
            watcher(report)

    stop = trio.Event()
    with on_stop_signal(stop.set):
        await conduct(tally, password, stop, show)


def _writable(path: Path) -> Path:
    """Found out before the run, which may be long. An older report stays until then."""
    path = user_path(path)
    if not path.parent.is_dir():
        raise ConfigError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise ConfigError(f"cannot write {path}: permission denied")
    return path
