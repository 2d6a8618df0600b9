"""`portalspace run`"""

import contextlib
import logging
import math
import os
import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Sequence

import click
import trio

import portalspace
from portalspace.actors.hosts.backoff import NEVER, Backoff
from portalspace.api.runtime import Runtime
from portalspace.api.scripts import PASSWORD_VARIABLE
from portalspace.api.stopping import GRACE
from portalspace.cli import common, run_setup
from portalspace.cli.output import print_json, say
from portalspace.headless import stuck
from portalspace.headless.bot_files import BotFiles
from portalspace.headless.config import Config, SessionConfig, load_config
from portalspace.headless.console import Console
from portalspace.headless.keyboard import Keyboard
from portalspace.headless.logs import logging_at
from portalspace.headless.options import LOGIN_TIMEOUT, RunOptions
from portalspace.headless.supervisor import Supervisor
from portalspace.hosting.addresses import ServerAddress
from portalspace.hosting.background import open_background
from portalspace.hosting.paths import user_path
from portalspace.hosting.signals import on_stop_signal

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
@click.option("--profile", metavar="FILE.toml", help="Run the bot that this describes, instead.")
@click.option("--restart", is_flag=True, help="Start a bot again when it raises.")
@click.option("--reload", is_flag=True, help="Swap a bot when its file is saved.")
@click.option(
    "--grace",
    type=common.Number(0),
    default=GRACE,
    show_default=True,
    metavar="S",
    help="How long a bot has to finish when it is stopped.",
)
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
@common.journal_option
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
    profile: str | None,
    restart: bool,
    reload: bool,
    grace: float,
    duration: float,
    console: bool,
    no_reconnect: bool,
    max_retries: int | None,
    retry_first_login: bool,
    retry_when_displaced: bool,
    login_timeout: float,
    heartbeat: bool,
    record: str | None,
    journal: str | None,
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
    if bot is not None and profile is not None:
        raise click.UsageError("--profile takes the place of --bot.")
    backoff = Backoff(
        attempts=NEVER.attempts if no_reconnect else max_retries,
        at_first_login=retry_first_login,
        when_displaced=retry_when_displaced,
    )
    config = _choose_config(path, server, account, character, create)
    recordings, dat_folder = (
        run_setup.name_recordings(record, len(config.sessions)),
        dats or config.dats,
    )
    journals = run_setup.name_recordings(journal, len(config.sessions))
    options = RunOptions(
        duration=duration,
        login_timeout=login_timeout,
        heartbeat=heartbeat,
        grace=grace,
        restart=restart,
        reload=reload,
    )
    level = logging.DEBUG if verbose else logging.WARNING if quiet else logging.INFO
    sessions: list[Supervisor] = []
    with (
        logging_at(level, lambda: next((each.id for each in sessions if each.is_in_turn), "")),
        # With --json, nothing else may reach standard output: not even a bot's `print`.
        contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout),
    ):
        for warning in config.warnings:
            logger.warning("%s", warning)
        runtime, keyboard, files = Runtime(dats=dat_folder, own_thread=True), Keyboard(), BotFiles()
        bots = run_setup.load_bots(files, config, bot, profile, dat_folder)
        read = [path, *(file for each in files.profiles for file in each.files)]
        run_setup.check_files(read, config, [*recordings, *journals], dat_folder)
        if (restart or reload) and not bots:
            raise click.UsageError("--restart and --reload need a bot.")
        passwords = [os.environ.get(PASSWORD_VARIABLE, "")]
        for each, recording, kept in zip(config.sessions, recordings, journals, strict=True):
            plan = run_setup.plan_login(each, keyboard, backoff, recording, kept)
            passwords.append(plan.password)
            sessions.append(Supervisor(each, plan, options, bots.get(each.id)))
        run_setup.check_login_commands(config, passwords)
        helpers: list[Callable[[], Awaitable[None]]] = [files.reload_when_saved] if reload else []
        if hasattr(signal, "SIGUSR1") and threading.current_thread() is threading.main_thread():
            helpers.append(lambda: stuck.log_at_each_signal(signal.SIGUSR1, sessions))
        if console and sessions:
            reader = Console(
                sessions, _show, passwords=passwords, is_script=not keyboard.is_terminal
            )
            helpers.append(lambda: reader.serve(keyboard.lines()))
        if sessions:
            trio.run(_host, runtime, sessions, helpers, view)
    if as_json:
        print_json({"sessions": [_summary(session) for session in sessions]})
    return next((session.exit_code for session in sessions if session.error), 0)


async def _host(
    runtime: Runtime,
    sessions: Sequence[Supervisor],
    helpers: Sequence[Callable[[], Awaitable[None]]],
    view: bool,
) -> None:
    def log_off() -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        logger.info("logging off; a second Ctrl-C does not wait")
        for session in sessions:
            session.stop()

    async with contextlib.AsyncExitStack() as stack:
        stack.enter_context(on_stop_signal(log_off))
        await stack.enter_async_context(runtime)
        if view:
            # Its web server would announce an address that lacks the token.
            logging.getLogger("portalspace.viewer").setLevel(logging.WARNING)
            viewer = await stack.enter_async_context(portalspace.view(runtime))
            _show(f"Watch and play at {viewer.url}")
        async with open_background() as background, trio.open_nursery() as nursery:
            for helper in helpers:
                background.start(helper)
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
        return load_config(user_path(path))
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


def _summary(session: Supervisor) -> dict[str, object]:
    return {
        "id": session.id,
        "account": session.config.account,
        "character": session.character,
        "characters": session.characters,
        "entered_world": session.logins > 0,
        "logins": session.logins,
        "restarts": session.keeper.restarts,
        "digest": session.digest,
        "exit_code": session.exit_code,
        "error": session.error and str(session.error),
    }
