"""`portalspace serve`"""

from pathlib import Path
from typing import get_args

import click
import trio

from portalspace.actors.errors import ConfigError
from portalspace.cli.common import json_option, loss_option, run_until_stopped, seed_option
from portalspace.cli.output import print_json, say
from portalspace.hosting.addresses import DEFAULT_PORT, LAST_PORT
from portalspace.hosting.dats import CELL_FILE, PORTAL_FILE
from portalspace.hosting.links.loopback import open_sandbox
from portalspace.hosting.options import load_dats
from portalspace.hosting.paths import user_path
from portalspace.sandbox.model.ground import standing_place
from portalspace.sandbox.settings import Layout
from portalspace.sandbox.worlds import dats as academy_dats
from portalspace.sandbox.worlds.layouts import LAYOUTS
from portalspace.world.position import InvalidPosition, Position


@click.command(epilog="Example: portalspace serve --port 9000")
@click.option(
    "--port",
    type=click.IntRange(0, LAST_PORT),
    default=DEFAULT_PORT,
    show_default=True,
    help="It and the next are used; 0 takes any free pair.",
)
@click.option(
    "--world",
    type=click.Choice(get_args(Layout)),
    help="The default is town, or with --dats, empty.",
)
@click.option("--dats", metavar="DIR", help="Serve the land and dungeons of these DAT files.")
@click.option("--start", metavar="LOC", help="Where characters start, as @loc or map coordinates.")
@click.option("--write-dats", metavar="DIR", help="First write the academy's DAT files there.")
@click.option("--max-sessions", type=click.IntRange(1, 0xFFFE), default=128, show_default=True)
@click.option("--no-characters", is_flag=True, help="New accounts have none, as on a real server.")
@loss_option
@seed_option
@json_option
def serve(
    port: int,
    world: str | None,
    dats: str | None,
    start: str | None,
    write_dats: str | None,
    max_sessions: int,
    no_characters: bool,
    loss: float,
    seed: int,
    as_json: bool,
) -> None:
    """Run the practice server on 127.0.0.1 until Ctrl-C.

    An unknown account is created at its first login, with one character named after it.
    """
    if dats and not start:
        raise click.UsageError("--dats needs --start, a place in those files")
    if write_dats and (dats or world != "academy"):
        raise click.UsageError("--write-dats needs --world academy, and no --dats")
    files = load_dats(dats)
    world = world or ("empty" if dats else "town")
    geometry = files.geometry if files else LAYOUTS[world].geometry()
    try:
        place = standing_place(geometry, Position.parse(start)) if start else None
    except InvalidPosition as error:
        raise click.BadParameter(str(error), param_hint="--start") from None
    if write_dats:
        _write_academy(user_path(write_dats))

    async def main() -> None:
        async with open_sandbox(
            port,
            world=world,
            geometry=geometry,
            start=place,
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


def _write_academy(folder: Path) -> None:
    """It replaces nothing, since the folder may hold the game's own files."""
    wanted = dict(zip((PORTAL_FILE, CELL_FILE), academy_dats.files(), strict=True))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        present = {path.name.lower(): path for path in folder.iterdir()}
        for name, data in wanted.items():
            old = present.get(name)
            if old and (old.stat().st_size != len(data) or old.read_bytes() != data):
                raise ConfigError(f"{old} holds other data: name another folder, or remove it")
        for name in wanted.keys() - present.keys():
            (folder / name).write_bytes(wanted[name])
    except OSError as error:
        raise ConfigError(f"cannot write in {folder}: {error.strerror}") from None
