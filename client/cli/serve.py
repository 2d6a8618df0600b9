"""`portalspace serve`"""

import click
import trio

from portalspace.cli.common import json_option, loss_option, run_until_stopped, seed_option
from portalspace.cli.output import print_json, say
from portalspace.hosting.addresses import DEFAULT_PORT, LAST_PORT
from portalspace.hosting.links.loopback import open_sandbox


@click.command(epilog="Example: portalspace serve --port 9000")
@click.option(
    "--port",
    type=click.IntRange(0, LAST_PORT),
    default=DEFAULT_PORT,
    show_default=True,
    help="It and the next are used; 0 takes any free pair.",
)
@click.option(
    "--world", type=click.Choice(["town", "empty", "spread"]), default="town", show_default=True
)
@click.option("--max-sessions", type=click.IntRange(1, 0xFFFE), default=128, show_default=True)
@click.option("--no-characters", is_flag=True, help="New accounts have none, as on a real server.")
@loss_option
@seed_option
@json_option
def serve(
    port: int,
    world: str,
    max_sessions: int,
    no_characters: bool,
    loss: float,
    seed: int,
    as_json: bool,
) -> None:
    """Run the practice server on 127.0.0.1 until Ctrl-C.

    An unknown account is created at its first login, with one character named after it.
    """

    async def main() -> None:
        async with open_sandbox(
            port,
            world=world,
            max_sessions=max_sessions,
            starter_character=not no_characters,
            loss=loss,
            seed=seed,
        ) as sandbox:
            if as_json:
                print_json({"address": sandbox.address, "port": sandbox.port})
            else:
                say(f"The sandbox is serving on {sandbox.address}. Ctrl-C stops it.")
            await trio.sleep_forever()

    run_until_stopped(main)
