"""What `portalspace run` reads and checks before anyone logs in."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from pathlib import Path

from portalspace.actors.errors import ConfigError, Error
from portalspace.actors.hosts.backoff import Backoff
from portalspace.api.scripts import find_password
from portalspace.cli.files import check_outputs
from portalspace.headless.bot_files import BotFiles, LoadedBot
from portalspace.headless.config import Config, SessionConfig
from portalspace.headless.keyboard import Keyboard
from portalspace.headless.policies import IDLE
from portalspace.headless.profile import Profile, load_profile
from portalspace.hosting.options import Plan
from portalspace.hosting.paths import AnyPath, user_path


def name_recordings(record: str | None, count: int) -> list[Path | None]:
    """Several sessions get a file each, numbered in the config's order."""
    if record is None:
        return [None] * count
    path = Path(record)
    if count == 1:
        return [path]
    return [path.parent / f"{path.stem}-{n}{path.suffix}" for n in range(1, count + 1)]


def check_files(
    read: Sequence[AnyPath | None],
    config: Config,
    recordings: Sequence[Path | None],
    dats: AnyPath | None,
) -> None:
    credentials = [each.credential for each in config.sessions if each.credential]
    password_files = [each.reference for each in credentials if each.provider == "file"]
    # Sessions may share one, since each line names its session.
    status_files = {each.status_file.resolve() for each in config.sessions if each.status_file}
    check_outputs([*recordings, *status_files], [*read, *password_files], dats)


def load_bots(
    files: BotFiles, config: Config, bot: str | None, profile: str | None, dats: AnyPath | None
) -> dict[str, LoadedBot]:
    """The command line's bot or profile runs in the idle sessions that name none of their own."""
    idle = [each for each in config.sessions if each.policy == IDLE]
    if (bot, profile) != (None, None) and all(each.bot or each.profile for each in idle):
        option = "--profile" if bot is None else "--bot"
        raise ConfigError(f"{option} needs a session with the policy {IDLE} and no bot of its own")
    bots = {}
    for each in idle:
        with _naming(each):
            if not each.profile and (spec := each.bot or bot):
                bots[each.id] = files.load(each.id, spec, each.bot_settings)
            elif each.bot_settings:
                raise ConfigError("there are botSettings, but no bot")
            elif (path := each.profile or profile) is not None:
                load = functools.partial(_load_to_run, user_path(path), dats)
                bots[each.id] = files.load_profile(each.id, load)
    return bots


def _load_to_run(path: Path, dats: AnyPath | None) -> Profile:
    profile = load_profile(path)
    if doubt := profile.check_spells(dats):
        raise ConfigError(doubt)
    return profile


def check_login_commands(config: Config, passwords: Sequence[str]) -> None:
    secrets = {password.strip() for password in passwords} - {""}
    for each in config.sessions:
        if secrets & {line.strip() for line in each.login_commands}:
            raise ConfigError(f"{each.id}: a login command is a password, and would be spoken")


@contextlib.contextmanager
def _naming(session: SessionConfig) -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise type(error)(f"{session.id}: {error}") from error.__cause__


def plan_login(
    config: SessionConfig,
    keyboard: Keyboard,
    backoff: Backoff,
    record: Path | None,
    journal: Path | None,
) -> Plan:
    credential = config.credential
    with _naming(config):
        return Plan(
            account=config.account,
            password=credential.password(keyboard) if credential else find_password(config.account),
            character=config.character,
            create=config.create,
            enter_world=config.policy is not None,
            reconnect=backoff,
            record=record,
            journal=journal,
        )
