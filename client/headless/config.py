"""The config file, in OpenAC's version 1 format."""

from collections.abc import Hashable, Mapping
from pathlib import Path, PureWindowsPath

import attrs

from portalspace.actors.errors import ConfigError
from portalspace.actors.session.login import FIRST_PLAYER_GUID
from portalspace.headless.character_options import OPTIONS
from portalspace.headless.credentials import PROVIDERS, Credential
from portalspace.headless.document import Node, read_document
from portalspace.headless.policies import IDLE, POLICIES
from portalspace.hosting.addresses import LAST_PORT, ServerAddress
from portalspace.hosting.paths import user_path

VERSION = 1

_LARGEST_UINT32 = 2**32 - 1
_COMMAND_DELAY_MS = 500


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
    login_command_delay: float = _COMMAND_DELAY_MS / 1000
    status_file: Path | None = None
    plugins: tuple[str, ...] = ()


@attrs.frozen
class Config:
    sessions: tuple[SessionConfig, ...]
    dats: Path | None = None
    warnings: tuple[str, ...] = ()


def load_config(path: Path) -> Config:
    """Reads no password and no game data. Raises ConfigError, with the bad member's path."""
    try:
        return _Reader(path.parent).config(read_document(path))
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from None


class _Reader:
    def __init__(self, folder: Path) -> None:
        self._password_folder = folder
        self._warnings: list[str] = []
        self._first_uses: dict[Hashable, Node] = {}

    def config(self, root: Node) -> Config:
        # Before all else, since another version may have other members.
        root.member("version").integer(VERSION, VERSION)
        _, process, sessions = root.members("version", "process", "sessions")
        dats = self._process(process) if process else None
        return Config(tuple(map(self._session, sessions.items())), dats, tuple(self._warnings))

    def _process(self, process: Node) -> Path | None:
        paths, content = process.members("paths", "content")
        if paths:
            root, config, *others = paths.members(
                "rootDirectory", "configDirectory", "dataDirectory", "cacheDirectory"
            )
            if root:
                self._password_folder = self._path(root) / "settings"
            if config:
                self._password_folder = self._path(config)
            for folder in filter(None, others):
                folder.string()
                self._ignore(folder, "no data or cache is kept")
        return self._content(content) if content else None

    def _content(self, content: Node) -> Path:
        dats, assets, overlay, *recipes = content.members(
            "datDirectory",
            "preparedAssetPath",
            "preparedAssetOverlayPath",
            "preparedAssetBaseRecipeVersion",
            "preparedAssetEffectiveRecipeVersion",
        )
        assets.text()
        if overlay or any(recipes):
            overlay.text()
            for recipe in recipes:
                recipe.integer(1, _LARGEST_UINT32)
        for package in filter(None, (assets, overlay)):
            self._ignore(package, "the DAT files are read directly")
        return self._path(dats)

    def _session(self, session: Node) -> SessionConfig:
        member = session.named(
            "id", "endpoint", "account", "credential", "mode", "character", "policy",
            "characterOptions", "loginCommands", "loginCommandDelayMs", "statusFile",
            "plugins", "pluginTags", "pluginSettings", "remote",
        )  # fmt: skip
        name, account = member["id"].text(), member["account"].text()
        server, credential = _server(member["endpoint"]), self._credential(member["credential"])
        for key, node in (name, member["id"]), (credential, member["credential"]):
            if earlier := self._earlier(key, node):
                node.fail(f"is the same as {earlier.where}")
        if earlier := self._earlier((server, account.lower()), member["account"]):
            self._warn(member["account"], f"is also {earlier.where}; one will push the other out")
        probe = _is_probe(member["mode"], member["character"], member["policy"])
        delay, status_file = member["loginCommandDelayMs"], member["statusFile"]
        self._remote(member["remote"])
        return SessionConfig(
            id=name,
            server=server,
            account=account,
            credential=credential,
            character=None if probe else _character(member["character"]),
            policy=None if probe else self._policy(member["policy"]),
            options=_options(member["characterOptions"]),
            login_commands=tuple(line.string() for line in _listed(member["loginCommands"])),
            login_command_delay=(delay.integer(0) if delay.present else _COMMAND_DELAY_MS) / 1000,
            status_file=self._path(status_file) if status_file else None,
            plugins=self._plugins(
                member["plugins"], member["pluginTags"], member["pluginSettings"]
            ),
        )

    def _credential(self, credential: Node) -> Credential:
        provider, reference = credential.members("provider", "reference")
        name = provider.choice(PROVIDERS)
        if name == "file":
            return Credential(name, str(self._password_folder / self._path(reference)))
        return Credential(name, reference.text())

    def _policy(self, policy: Node) -> str:
        name, role = policy.members("id", "role")
        if role:
            role.choice(("leader", "recruit"))
            self._ignore(role, "no policy has roles")
        return name.choice(POLICIES)

    def _plugins(self, plugins: Node, tags: Node, settings: Node) -> tuple[str, ...]:
        names = tuple(name.text() for name in _listed(plugins))
        for tag in _listed(tags):
            tag.text()
        for plugin in settings.entries().values() if settings else ():
            for setting in plugin.entries().values():
                setting.string()
        for member in plugins, tags, settings:
            if member.value:
                self._ignore(member, "OpenAC's plugins cannot be loaded; see --bot")
        return names

    def _remote(self, remote: Node) -> None:
        if remote:
            url, credential, enabled = remote.members("url", "credential", "enabled")
            url.text()
            self._credential(credential)
            if not enabled or enabled.boolean():
                self._ignore(remote, "no relay is dialled; see --view")

    def _path(self, node: Node) -> Path:
        path = node.path()
        if PureWindowsPath(path).drive and not path.drive:
            self._warn(node, "names a Windows drive, which this system does not have")
        return user_path(path)

    def _earlier(self, key: Hashable, node: Node) -> Node | None:
        first = self._first_uses.setdefault(key, node)
        return None if first is node else first

    def _ignore(self, node: Node, reason: str) -> None:
        self._warn(node, f"is ignored: {reason}")

    def _warn(self, node: Node, warning: str) -> None:
        self._warnings.append(f"{node.where} {warning}")


def _listed(array: Node) -> list[Node]:
    return array.items() if array else []


def _server(endpoint: Node) -> ServerAddress:
    host, port = endpoint.members("host", "port")
    address = host.text().strip("[]"), port.integer(1, LAST_PORT)
    try:
        return ServerAddress.parse(address)
    except ConfigError:
        host.fail("must be a name or an IP address, without a port")


def _is_probe(mode: Node, *for_play: Node) -> bool:
    if mode.present:
        mode.choice(("probe",))
        for member in for_play:
            if member.present:
                member.fail("must be left out of a probe")
    return mode.present


def _character(character: Node) -> str | int:
    index, guid, name = character.members("index", "id", "name")
    if sum(map(bool, (index, guid, name))) != 1:
        character.fail("must have exactly one of index, id and name")
    if index:
        return index.integer(0, FIRST_PLAYER_GUID - 1)
    return guid.integer(FIRST_PLAYER_GUID, _LARGEST_UINT32) if guid else name.text()


def _options(options: Node) -> dict[str, bool]:
    members = options.named(*OPTIONS) if options else {}
    chosen = {name: member.boolean() for name, member in members.items() if member.present}
    rivals = "IgnoreFellowshipRequests", "FellowshipAutoAcceptRequests"
    if all(map(chosen.get, rivals)):
        options.fail(f"cannot have both {' and '.join(rivals)} true")
    return {OPTIONS[name].name.lower(): on for name, on in chosen.items()}
