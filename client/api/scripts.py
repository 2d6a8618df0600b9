"""Makes a file with a bot in it a program: on the sandbox with no arguments, or on a server."""

import argparse
import contextlib
import getpass
import math
import os
import sys
from collections.abc import Iterator
from typing import Required

import attrs
import trio

from portalspace.actors.errors import CredentialError, Error, RuntimeFailure
from portalspace.actors.session.creation import NewCharacter
from portalspace.api.client import Bot
from portalspace.api.connecting import connect
from portalspace.api.stopping import GRACE, StopRequest
from portalspace.hosting.background import on_own_thread
from portalspace.hosting.options import Options
from portalspace.hosting.signals import on_stop_signal
from portalspace.net.passwords import concealed
from portalspace.runtime.text import printable

PASSWORD_VARIABLE = "PORTALSPACE_PASSWORD"


class Destination(Options):
    """The arguments of `connect`."""

    server: Required[str]


@contextlib.contextmanager
def destination() -> Iterator[Destination]:
    """Where the command line says to log in. Without `--server`, a sandbox runs for the block.

    An `Error` from the block becomes one line and an exit code.
    """
    with _destination(_parser().parse_args()) as there:
        yield there


def run_script(
    bot: Bot,
    *,
    visitor: Bot | None = None,
    world: str = "town",
    create: str | NewCharacter | None = None,
) -> None:
    """Runs `async def bot(client)` as the command line says, until it returns or is stopped.

    On the sandbox, `visitor` plays a second character beside it, and its return ends the script.
    `world` is the sandbox's. `create` is the character to play, and to make if need be.
    """
    parser = _parser()
    parser.add_argument("--seconds", type=float, default=math.inf, help="log off after so long")
    parser.add_argument(
        "--grace", type=float, default=GRACE, help="seconds to finish, when stopped"
    )
    arguments = parser.parse_args()
    if not (arguments.seconds >= 0 and arguments.grace >= 0):
        parser.error("--seconds and --grace must be 0 or more")
    with _destination(arguments, world) as there:
        if isinstance(create, NewCharacter):
            build = attrs.evolve(create, name=arguments.character or create.name)
            there["character"], there["create"] = None, build
        elif create is not None:
            there["character"], there["create"] = None, arguments.character or create
        request, signalled = StopRequest(arguments.grace), trio.Event()
        visitor = None if arguments.server else visitor
        trio.run(_play, there, bot, visitor, arguments.seconds, request, signalled)
        if request.has_cut_off:
            raise RuntimeFailure(f"the bot {request.describe_cut_off()}")
        if signalled.is_set():
            raise SystemExit


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=sys.modules["__main__"].__doc__,
        epilog=f"Without --server it plays in a sandbox. The password is {PASSWORD_VARIABLE}, "
        "or is asked for.",
        allow_abbrev=False,
    )
    parser.add_argument("--server", metavar="HOST:PORT")
    parser.add_argument("--account")
    parser.add_argument("--character", metavar="NAME")
    parser.add_argument("--dats", metavar="DIR", help="the folder of the game's data files")
    parser.add_argument("--loss", type=float, default=0.0, help="the sandbox's, such as 0.2")
    return parser


@contextlib.contextmanager
def _destination(arguments: argparse.Namespace, world: str = "town") -> Iterator[Destination]:
    if arguments.server is not None and arguments.account is None:
        _parser().error("--server needs --account")
    if not 0 <= arguments.loss < 1 or (arguments.loss and arguments.server):
        _parser().error("--loss is for the sandbox, and must be from 0 to below 1")
    try:
        place = _sandbox(arguments, world) if arguments.server is None else _server(arguments)
        with place as there:
            yield there
    except Error as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        raise SystemExit(error.exit_code) from None
    except KeyboardInterrupt:
        raise SystemExit from None


@contextlib.contextmanager
def _sandbox(arguments: argparse.Namespace, world: str) -> Iterator[Destination]:
    from portalspace.hosting.links.loopback import open_sandbox

    opening = open_sandbox(world=world, loss=arguments.loss, log_off_time=0)
    with on_own_thread(opening, "sandbox") as sandbox:
        yield Destination(
            server=sandbox.address,
            account=arguments.account or "alice",
            password="practice",
            create=arguments.character,
            dats=arguments.dats,
            geometry=sandbox.geometry,
        )


@contextlib.contextmanager
def _server(arguments: argparse.Namespace) -> Iterator[Destination]:
    yield Destination(
        server=arguments.server,
        account=arguments.account,
        password=find_password(arguments.account),
        character=arguments.character,
        dats=arguments.dats,
    )


def find_password(account: str) -> str:
    """From the environment, or else asked for at a terminal."""
    if password := os.environ.get(PASSWORD_VARIABLE):
        return concealed(password)
    with contextlib.suppress(EOFError):
        if sys.stdin is not None and sys.stdin.isatty():
            return concealed(getpass.getpass(f"Password for {account}: "))
    raise CredentialError(f"no password: set {PASSWORD_VARIABLE}")


async def _play(
    there: Destination,
    bot: Bot,
    visitor: Bot | None,
    seconds: float,
    request: StopRequest,
    signalled: trio.Event,
) -> None:
    async def visit(visitor: Bot) -> None:
        elsewhere = there.copy()
        elsewhere["account"], elsewhere["create"] = "visitor", None
        async with connect(**elsewhere) as guest:
            await visitor(guest)
        request.made.ring()

    async def stop_later() -> None:
        with trio.move_on_after(seconds):
            await signalled.wait()
        request.made.ring()

    async with connect(**there) as client:
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(stop_later)
                if visitor is not None:
                    nursery.start_soon(visit, visitor)
                with on_stop_signal(signalled.set):
                    await request.run(lambda: bot(client))
                nursery.cancel_scope.cancel()
        except BaseExceptionGroup as group:
            error: BaseException = group
            while isinstance(error, BaseExceptionGroup) and len(error.exceptions) == 1:
                error = error.exceptions[0]
            raise error from error.__cause__
