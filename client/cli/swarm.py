"""`portalspace swarm`. What needs the `swarm` extra is imported only when it runs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import attrs
import click

from portalspace.actors.errors import ConfigError
from portalspace.cli import common
from portalspace.cli.files import check_outputs
from portalspace.swarm.workload import MOST_CLIENTS, Workload

F = TypeVar("F", bound=Callable[..., Any])

_DEFAULTS = attrs.fields(Workload)
_REPORT_FILE = click.Path(dir_okay=False, path_type=Path)
_MOST_PROCESSES = 256


def _workload_option(name: str, kind: Any, metavar: str, text: str) -> Callable[[F], F]:
    default = getattr(_DEFAULTS, name.replace("-", "_")).default
    return click.option(
        f"--{name}", type=kind, default=default, metavar=metavar, help=f"{text} [{default}]"
    )


@click.command(epilog="Example: portalspace swarm --sandbox --clients 100 --behaviour wander")
@click.option("--server", metavar="HOST:PORT", help="A server of your own to put under load.")
@click.option("--sandbox", is_flag=True, help="Start a practice server instead.")
@click.option(
    "--clients", type=click.IntRange(1, MOST_CLIENTS), required=True, metavar="N", help="How many."
)
@_workload_option("seconds", common.Number(0), "S", "How long to hold once all are in the world.")
@_workload_option("behaviour", str, "NAME", "idle, wander, hunt, travel or FILE.py:FUNC.")
@_workload_option("accounts", str, "PATTERN", "{n} is the client's number, and {n:03} pads it.")
@_workload_option("first", click.IntRange(0), "N", "The first client's number.")
@_workload_option("ramp", common.Number(0, min_open=True), "RATE", "Logins begun in a second.")
@_workload_option("in-flight", click.IntRange(1), "N", "Unfinished logins that make the ramp wait.")
@_workload_option("processes", click.IntRange(1, _MOST_PROCESSES), "N", "One for each core to use.")
@_workload_option("step", float, "S", "Seconds between physics steps.")
@common.dats_option
@common.loss_option
@common.seed_option
@click.option(
    "--max",
    "limits",
    multiple=True,
    metavar="FIGURE=N",
    help="Exit with 1 above this, as in echo.p99=200. Repeatable. "
    "[failed=0 dropped=0 crashed=0 stall_seconds=5 failed_actions_percent=50]",
)
@click.option("--report", type=_REPORT_FILE, metavar="FILE", help="Save the JSON report.")
@click.option("--html", type=_REPORT_FILE, metavar="FILE", help="Save a page with plots.")
@click.option(
    "--metrics-port",
    type=click.IntRange(0, 0xFFFF),
    metavar="PORT",
    help="Serve Prometheus metrics on 127.0.0.1; 0 takes any free port.",
)
@common.json_option
def swarm(
    sandbox: bool,
    limits: tuple[str, ...],
    report: Path | None,
    html: Path | None,
    metrics_port: int | None,
    as_json: bool,
    **choices: Any,
) -> int:
    """Put a server under the load of many clients, and measure it.

    The accounts share one password, from PORTALSPACE_PASSWORD or a prompt. One without a
    character is given one. Ctrl-C logs everyone off, and still reports.
    """
    if sandbox == (choices["server"] is not None):
        raise click.UsageError("give one target: --server HOST:PORT or --sandbox")
    if choices["loss"] and not sandbox:
        raise click.UsageError("--loss needs --sandbox")
    if report and html and report.resolve() == html.resolve():
        raise click.UsageError("--report and --html name the same file")
    workload = Workload(**choices)
    check_outputs([report, html], [], workload.dats)
    try:
        from portalspace.cli.swarm_run import run_swarm
    except ModuleNotFoundError as error:
        raise ConfigError(
            f"a swarm needs {error.name}: install portalspace with its 'swarm' extra"
        ) from None
    result = run_swarm(
        workload,
        limits,
        json_file=report,
        html_file=html,
        metrics_port=metrics_port,
        as_json=as_json,
    )
    if result.interrupted:
        raise click.Abort
    return 0 if result.passed else 1
