"""`portalspace run`"""

import contextlib
import logging
import math
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

import click
import trio

import portalspace
from portalspace.actors.errors import ConfigError, Error
from portalspace.actors.hosts.backoff import NEVER, Backoff
from portalspace.api.runtime import Runtime
from portalspace.api.scripts import find_password
from portalspace.cli import common
from portalspace.cli.output import print_json, say
from portalspace.headless.config import Config, SessionConfig, load_config
from portalspace.headless.console import Console
from portalspace.headless.keyboard import Keyboard
from portalspace.headless.logs import logging_at
from portalspace.headless.policies import IDLE
from portalspace.headless.supervisor import LOGIN_TIMEOUT, RunOptions, Supervisor
from portalspace.hosting.addresses import ServerAddress
from portalspace.hosting.background import open_background
from portalspace.hosting.options import Plan
from portalspace.hosting.user_code import load_bot

logger = logging.getLogger("portalspace.headless")


@click.command(
    epilog="Example: portalspace run --server 127.0.0.1:9000 --account me --bot hunter.py:bot"
)
@click.option("--server", metavar="HOST:PORT")
@click.option("--account")
@click.option("--character", metavar="NAME|INDEX", help="By default, the first.")
@click.option("--create", metavar="NAME", help="Create this character if the account lacks it.")
@click.option("--config", "path", metavar="FILE", help="Sessions in OpenAC's format, instead.")
@click.option("--bot", metavar="FILE.py:FUNC", help="Run `async def FUNC(client)` when idle.")
@click.option(
    "--duration",
    type=common.Number(0),
    default=math.inf,
    metavar="S",
    help="Log off so many seconds after entering the world.",
)
@click.option("--console", is_flag=True, help="Show chat, and read lines; try /help.")
@click.option("--no-reconnect", is_flag=True, help="End when the connection is lost.")
@click.option(
    "--max-retries", type=click.IntRange(0), metavar="N", help="Give up after so many in a row."
)
@click.option("--retry-first-login", is_flag=True, help="Wait for a server that is down or full.")
@click.option("--retry-when-displaced", is_flag=True, help="Take the account back from its owner.")
@click.option(
    "--login-timeout",
    type=common.Number(0, min_open=True),
    default=LOGIN_TIMEOUT,
    show_default=True,
    metavar="S",
    help="How long to wait for the first list of characters.",
)
@click.option(
    "--heartbeat",
    is_flag=True,
    envvar="OPENAC_STATUS_HEARTBEAT",
    help="Add a line to each status file every 10 s.",
)
@click.option("--record", metavar="FILE", help="Save the traffic as pcap, less the password.")
@click.option("-v", "--verbose", is_flag=True, help="Also log chat and tracebacks.")
@click.option("-q", "--quiet", is_flag=True, help="Log only warnings and errors.")
@common.view_option
@common.dats_option
@common.json_option
def run(
    *,
    server: str | None,
    account: str | None,
    character: str | None,
    create: str | None,
    path: str | None,
    bot: str | None,
    duration: float,
    console: bool,
    no_reconnect: bool,
    max_retries: int | None,
    retry_first_login: bool,
    retry_when_displaced: bool,
    login_timeout: float,
    heartbeat: bool,
    record: str | None,
    verbose: bool,
    quiet: bool,
    view: bool,
    dats: str | None,
    as_json: bool,
) -> int:
    """Keep one character in the world, or all those of a config file, until Ctrl-C.

    The password comes from PORTALSPACE_PASSWORD, a prompt, or the config's provider.
    """
    if no_reconnect and (max_retries or retry_first_login or retry_when_displaced):
        raise click.UsageError("--no-reconnect rules out the options for retries.")
    backoff = Backoff(
        attempts=NEVER.attempts if no_reconnect else max_retries,
        at_first_login=retry_first_login,
        when_displaced=retry_when_displaced,
    )
    config = _choose_config(path, server, account, character, create)
    if bot is not None and not any(each.policy == IDLE for each in config.sessions):
        raise ConfigError(f"--bot runs in sessions with the policy {IDLE}, and {path} has none")
    level = logging.DEBUG if verbose else logging.WARNING if quiet else logging.INFO
    # With --json, nothing else may reach standard output: not even a bot's `print`.
    with logging_at(level), contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):
        for warning in config.warnings:
            logger.warning("%s", warning)
        runtime, keyboard = Runtime(dats=dats or config.dats, own_thread=True), Keyboard()
        options = RunOptions(
            bot=None if bot is None else load_bot(bot),
            duration=duration,
            login_timeout=login_timeout,
            heartbeat=heartbeat,
        )
        recordings = _recordings(record, len(config.sessions))
        sessions = [
            Supervisor(each, _plan(each, keyboard, backoff, recording), options)
            for each, recording in zip(config.sessions, recordings, strict=True)
        ]
        if sessions:
            trio.run(_host, runtime, sessions, keyboard if console else None, view)
    if as_json:
        print_json({"sessions": [_summary(session) for session in sessions]})
    return next((session.exit_code for session in sessions if session.error), 0)


async def _host(
    runtime: Runtime, sessions: Sequence[Supervisor], keyboard: Keyboard | None, view: bool
) -> None:
    def log_off() -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        logger.info("logging off; a second Ctrl-C does not wait")
        for session in sessions:
            session.stop()

    async with contextlib.AsyncExitStack() as stack:
        stack.enter_context(common.on_stop_signal(log_off))
        await stack.enter_async_context(runtime)
        if view:
            # Its web server would announce an address that lacks the token.
            logging.getLogger("portalspace.viewer").setLevel(logging.WARNING)
            viewer = await stack.enter_async_context(portalspace.view(runtime))
            _show(f"Watch and play at {viewer.url}")
        async with open_background() as background, trio.open_nursery() as nursery:
            if keyboard is not None:
                background.start(Console(sessions, _show).serve, keyboard.lines())
            for session in sessions:
                nursery.start_soon(session.run, runtime)


def _show(line: str) -> None:
    with contextlib.suppress(OSError):  # a closed terminal or pipe ends no session
        say(line)


def _choose_config(
    path: str | None,
    server: str | None,
    account: str | None,
    character: str | None,
    create: str | None,
) -> Config:
    if path is not None:
        if {server, account, character, create} != {None}:
            raise click.UsageError("--config takes the place of --server, --account and the rest.")
        return load_config(Path(path))
    if server is None or account is None:
        raise click.UsageError("Give --server and --account, or --config.")
    session = SessionConfig(
        id=account.strip(),
        server=ServerAddress.parse(server),
        account=account,
        character=int(character) if character and character.strip().isdecimal() else character,
        create=create,
    )
    return Config((session,))


def _recordings(record: str | None, count: int) -> list[Path | None]:
    """Several sessions get a file each, numbered in the config's order."""
    if record is None:
        return [None] * count
    path = Path(record)
    if count == 1:
        return [path]
    return [path.parent / f"{path.stem}-{n}{path.suffix}" for n in range(1, count + 1)]


def _plan(config: SessionConfig, keyboard: Keyboard, backoff: Backoff, record: Path | None) -> Plan:
    credential = config.credential
    try:
        return Plan(
            account=config.account,
            password=credential.password(keyboard) if credential else find_password(config.account),
            character=config.character,
            create=config.create,
            enter_world=config.policy is not None,
            reconnect=backoff,
            record=record,
        )
    except Error as error:
        raise type(error)(f"{config.id}: {error}") from None


def _summary(session: Supervisor) -> dict[str, object]:
    return {
        "id": session.id,
        "account": session.config.account,
        "character": session.character,
        "characters": session.characters,
        "entered_world": session.logins > 0,
        "logins": session.logins,
        "exit_code": session.exit_code,
        "error": session.error and str(session.error),
    }
