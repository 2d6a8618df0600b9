"""`portalspace demo`"""

import contextlib
from collections.abc import Callable
from typing import Literal

import click

import portalspace
from portalspace import Arrived, Backoff, Client, Disconnected, Event, Host, Runtime, Spawned
from portalspace.cli import common
from portalspace.cli.files import check_outputs
from portalspace.cli.output import complain, print_json, say
from portalspace.cli.tour import TOUR

# A real server takes 6 s to log off and holds the account for 2 more: half of the demo.
_LOG_OFF_TIME, _LINGER_TIME = 0.5, 0.0
# At 20% loss, a login now and then spoils all of its dozen handshakes.
_PERSISTENCE = Backoff(attempts=3, at_first_login=True)


class TourWatcher(Host):
    """A host that only watches. It is read once the client has closed."""

    def __init__(self) -> None:
        super().__init__()
        self.entered_world = False
        self.seen: set[int] = set()
        self.teardown: tuple[str, ...] = ()

    def on_event(self, event: Event) -> None:
        match event:
            case Arrived():
                self.entered_world = True
            case Spawned(entity):
                self.seen.add(entity.guid)
            case Disconnected():
                self.teardown = event.teardown


@click.command(epilog="Example: portalspace demo --loss 0.2 --seed 7")
@common.loss_option
@common.seed_option
@click.option(
    "--dispatcher",
    type=click.Choice(["trio", "threads"], case_sensitive=False),
    default="trio",
    show_default=True,
    help="One run queue, or a thread for each actor.",
)
@click.option(
    "--record", metavar="FILE", help="Save the traffic as a pcap file, less the password."
)
@common.journal_option
@common.view_option
@common.dats_option
@common.json_option
def demo(
    loss: float,
    seed: int,
    dispatcher: Literal["trio", "threads"],
    record: str | None,
    journal: str | None,
    view: bool,
    dats: str | None,
    as_json: bool,
) -> None:
    """Start a practice server, log in over UDP, play a short tour and log out.

    With --view the tour waits for the page to be opened. Then you can play until Ctrl-C.
    """
    check_outputs([record, journal], [], dats)
    watcher, steps, launched = TourWatcher(), list[str](), list[Client]()
    narrate = (lambda line: None) if as_json else say

    async def main() -> None:
        async with contextlib.AsyncExitStack() as stack:
            enter = stack.enter_async_context
            runtime = Runtime(dispatcher, dats=dats)
            sandbox = await enter(
                portalspace.open_sandbox(
                    world="academy",
                    harsh=False,
                    loss=loss,
                    seed=seed,
                    log_off_time=_LOG_OFF_TIME,
                    linger_time=_LINGER_TIME,
                )
            )
            await enter(runtime)
            narrate(f"The sandbox is serving on {sandbox.address}.")
            bot = runtime.launch(
                sandbox.address,
                account="alice",
                password="practice",
                geometry=sandbox.geometry,
                reconnect=_PERSISTENCE,
                record=record,
                journal=journal,
                hosts=[watcher],
            )
            launched.append(bot)
            if view:
                viewer = await enter(portalspace.view(bot))
                (complain if as_json else say)(f"Watch and play at {viewer.url}")
                narrate("The tour starts when the page is open.")
                await viewer.wait_opened()
            await bot.ready()
            narrate(f"{bot.player.name} is in the world at {bot.player.position}.")
            await take_tour(bot, steps, narrate, forgiving=view)
            if view:
                narrate(f"{bot.player.name} is yours now. Ctrl-C logs off.")
                await bot.wait_closed()

    finished = common.run_until_stopped(main)
    if as_json:
        print_json(
            {
                "entered_world": watcher.entered_world,
                "entities_seen": len(watcher.seen),
                "steps": steps,
                "teardown": watcher.teardown,
                "digest": launched[0].digest if launched else None,
                "interrupted": not finished,
            }
        )
    else:
        stages = len(watcher.teardown)
        if len(steps) < len(TOUR):
            say(f"The tour was cut short after {len(steps)} of {len(TOUR)} steps.")
        say(f"Logged off after seeing {len(watcher.seen)} entities; {stages} teardown stages done.")
        if journal and launched:
            say(
                f"The digest is {launched[0].digest}. To see it again: portalspace replay {journal}"
            )


async def take_tour(
    bot: Client, steps: list[str], narrate: Callable[[str], None], *, forgiving: bool = False
) -> None:
    """A `forgiving` tour gives way, since someone at the viewer may have taken the controls."""
    for step in TOUR:
        try:
            with bot.doing(f"Tour, step {len(steps) + 1} of {len(TOUR)}", step.__name__):
                summary = await step(bot)
        except* portalspace.ActionError as group:
            if not forgiving:
                raise
            summary = None
            narrate(f"The tour ends here: {group.exceptions[0]}.")
        if summary is None:
            return
        steps.append(step.__name__)
        narrate(f"  {step.__name__:<14} {summary}")
