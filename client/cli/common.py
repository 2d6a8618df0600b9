"""Options that several commands take, and the way they all run and stop."""

import math
from collections.abc import Awaitable, Callable
from typing import Any

import click
import trio

from portalspace.hosting.signals import on_stop_signal


class Number(click.FloatRange):
    """A range that NaN is not in."""

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value} is not a number.", param, ctx)
        return float(number)


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead.")
view_option = click.option("--view", is_flag=True, help="Serve a live map, and print its address.")
journal_option = click.option(
    "--journal", metavar="FILE", help="Record the run, so that `replay` can repeat it exactly."
)
dats_option = click.option("--dats", metavar="DIR", help="The folder of the game's own data files.")
loss_option = click.option(
    "--loss",
    type=Number(0, 1, max_open=True),
    default=0.0,
    metavar="P",
    help="The share of datagrams that the sandbox loses, each way.",
)
seed_option = click.option("--seed", type=int, default=0, help="Seeds the world and its faults.")


def run_until_stopped(main: Callable[[], Awaitable[object]]) -> bool:
    """Runs `main`; False if a signal cancelled it. Clients then log off, unless a second comes."""

    async def stoppable() -> bool:
        with trio.CancelScope() as scope, on_stop_signal(scope.cancel):
            await main()
        return not scope.cancel_called

    return trio.run(stoppable)
