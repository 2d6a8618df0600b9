"""What a config file means: its sessions, checked against each other, and what is ignored."""

from collections.abc import Hashable, Mapping
from pathlib import Path, PureWindowsPath

import attrs

from portalspace.actors.errors import ConfigError
from portalspace.headless import config_format as written
from portalspace.headless.config_file import read_json
from portalspace.headless.credentials import Credential
from portalspace.headless.policies import IDLE
from portalspace.headless.structuring import (
    BadMember,
    camel_case,
    refuse_unknown,
    show_path,
    structure,
)
from portalspace.hosting.addresses import ServerAddress
from portalspace.hosting.paths import user_path
from portalspace.hosting.user_code import split_spec
from portalspace.net.names import CONFIG_NAMES

_Where = tuple[str | int, ...]


@attrs.frozen(kw_only=True)
class SessionConfig:
    """Without a `policy` it is a probe. `options` are by the names that `set_option` takes."""

    id: str
    server: ServerAddress
    account: str
    credential: Credential | None = None
    character: str | int | None = None
    create: str | None = None
    policy: str | None = IDLE
    options: Mapping[str, bool] = attrs.Factory(dict)
    login_commands: tuple[str, ...] = attrs.field(default=(), repr=False)
    login_command_delay: float = written.COMMAND_DELAY_MS / 1000
    status_file: Path | None = None
    plugins: tuple[str, ...] = ()
    profile: Path | None = None
    bot: str | None = None
    bot_settings: Mapping[str, object] = attrs.field(factory=dict, repr=False)


@attrs.frozen
class Config:
    sessions: tuple[SessionConfig, ...]
    dats: Path | None = None
    warnings: tuple[str, ...] = ()


def load_config(path: Path) -> Config:
    """Reads no password and no game data. Raises ConfigError, with the bad member's path."""
    try:
        members = read_json(path)
        if isinstance(members, dict) and "version" in members:
            # The version is checked first, since another version may have other members.
            structure({"version": members["version"], "sessions": []}, written.Document)
        return _Interpreter(path.parent).config(structure(members, written.Document))
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from None


class _Interpreter:
    def __init__(self, folder: Path) -> None:
        self._password_folder = folder
        self._warnings: list[str] = []
        self._first_uses: dict[Hashable, _Where] = {}

    def config(self, document: written.Document) -> Config:
        process = document.process or written.Process()
        if process.paths:
            self._paths(process.paths, ("process", "paths"))
        dats = self._content(process.content, ("process", "content")) if process.content else None
        sessions = []
        for index, entry in enumerate(document.sessions):
            try:
                sessions.append(self._session(entry, ("sessions", index)))
            except BadMember as error:
                raise error.within("sessions", index) from None
        return Config(tuple(sessions), dats, tuple(self._warnings))

    def _paths(self, paths: written.Paths, where: _Where) -> None:
        if root := paths.root_directory:
            self._password_folder = self._path(root, *where, "rootDirectory") / "settings"
        if folder := paths.config_directory:
            self._password_folder = self._path(folder, *where, "configDirectory")
        self._ignore(paths, where, "no data or cache is kept", "data_directory", "cache_directory")

    def _content(self, content: written.Content, where: _Where) -> Path:
        overlay = {
            "preparedAssetOverlayPath": content.prepared_asset_overlay_path,
            "preparedAssetBaseRecipeVersion": content.prepared_asset_base_recipe_version,
            "preparedAssetEffectiveRecipeVersion": content.prepared_asset_effective_recipe_version,
        }
        missing = [name for name, value in overlay.items() if value is None]
        if 0 < len(missing) < len(overlay):
            raise BadMember("is missing", *where, missing[0])
        assets = "prepared_asset_path", "prepared_asset_overlay_path"
        self._ignore(content, where, "the DAT files are read directly", *assets)
        return self._path(content.dat_directory, *where, "datDirectory")

    def _session(self, entry: written.SessionEntry, where: _Where) -> SessionConfig:
        _check_mode(entry)
        server, credential = _server(entry.endpoint), self._credential(entry.credential, where)
        for name, value in ("id", entry.id), ("credential", credential):
            if earlier := self._earlier(value, *where, name):
                raise BadMember(f"is the same as {earlier}", name)
        if earlier := self._earlier((server, entry.account.lower()), *where, "account"):
            self._warn(f"is also {earlier}; one will push the other out", *where, "account")
        self._ignore(entry.policy, (*where, "policy"), "no policy has roles", "role")
        plugins = "plugins", "plugin_tags", "plugin_settings"
        self._ignore(entry, where, "OpenAC's plugins cannot be loaded; see --bot", *plugins)
        if entry.remote and entry.remote.enabled is not False:
            self._ignore(entry, where, "no relay is dialled; see --view", "remote")
        return SessionConfig(
            id=entry.id,
            server=server,
            account=entry.account,
            credential=credential,
            character=_character(entry.character) if entry.character else None,
            policy=entry.policy.id if entry.policy else None,
            options=_options(entry.character_options or {}),
            login_commands=tuple(entry.login_commands or ()),
            login_command_delay=entry.login_command_delay_ms / 1000,
            status_file=entry.status_file and self._path(entry.status_file, *where, "statusFile"),
            plugins=tuple(entry.plugins or ()),
            profile=entry.profile and self._path(entry.profile, *where, "profile"),
            bot=_bot(entry),
            bot_settings=entry.bot_settings or {},
        )

    def _credential(self, credential: written.Credential, where: _Where) -> Credential:
        if credential.provider != "file":
            return Credential(credential.provider, credential.reference)
        member = "credential", "reference"
        try:
            file = structure(credential.reference, Path)
        except BadMember as error:
            raise error.within(*member) from None
        return Credential("file", str(self._password_folder / self._path(file, *where, *member)))

    def _path(self, path: Path, *where: str | int) -> Path:
        if PureWindowsPath(path).drive and not path.drive:
            self._warn("names a Windows drive, which this system does not have", *where)
        return user_path(path)

    def _earlier(self, value: Hashable, *where: str | int) -> str | None:
        """Where the value was first used, unless that is here."""
        first = self._first_uses.setdefault(value, where)
        return None if first == where else show_path(*first)

    def _ignore(self, parent: object, where: _Where, reason: str, *fields: str) -> None:
        for field in fields:
            if getattr(parent, field, None):
                self._warn(f"is ignored: {reason}", *where, camel_case(field))

    def _warn(self, warning: str, *where: str | int) -> None:
        self._warnings.append(f"{show_path(*where)} {warning}")


def _check_mode(entry: written.SessionEntry) -> None:
    for name in "character", "policy":
        if entry.mode and getattr(entry, name):
            raise BadMember("must be left out of a probe", name)
        if not (entry.mode or getattr(entry, name)):
            raise BadMember("is missing", name)


def _bot(entry: written.SessionEntry) -> str | None:
    given = [name for name in ("profile", "bot", "bot_settings") if getattr(entry, name)]
    if given and not (entry.policy and entry.policy.id == IDLE):
        raise BadMember(f"needs the policy {IDLE}", camel_case(given[0]))
    if entry.profile and given[1:]:
        raise BadMember("must be left out of a session with a profile", camel_case(given[1]))
    if entry.bot is None:
        return None
    spec = entry.bot.replace("\\", "/")
    try:
        split_spec(spec)
    except ConfigError as error:
        raise BadMember(f"is wrong: {error}", "bot") from None
    return spec


def _server(endpoint: written.Endpoint) -> ServerAddress:
    try:
        return ServerAddress.parse((endpoint.host.strip("[]"), endpoint.port))
    except ConfigError:
        complaint = "must be a name or an IP address, without a port"
        raise BadMember(complaint, "endpoint", "host") from None


def _character(character: written.Character) -> str | int:
    given: list[str | int] = [each for each in attrs.astuple(character) if each is not None]
    if len(given) != 1:
        raise BadMember("must have exactly one of index, id and name", "character")
    return given[0]


def _options(chosen: Mapping[str, bool]) -> dict[str, bool]:
    refuse_unknown(chosen, CONFIG_NAMES, "characterOptions")
    rivals = "IgnoreFellowshipRequests", "FellowshipAutoAcceptRequests"
    if all(map(chosen.get, rivals)):
        raise BadMember(f"cannot have both {' and '.join(rivals)} true", "characterOptions")
    return {CONFIG_NAMES[name].name.lower(): on for name, on in chosen.items()}
