"""The shape of a config file, in OpenAC's version 1 format. The file's names are in camelCase."""

from pathlib import Path
from typing import Annotated

import attrs

from portalspace.actors.session.login import FIRST_PLAYER_GUID
from portalspace.headless.credentials import PROVIDERS
from portalspace.headless.policies import POLICIES
from portalspace.headless.structuring import Text, any_value, one_of, whole_number
from portalspace.hosting.addresses import LAST_PORT

VERSION = 1
COMMAND_DELAY_MS = 500

_LARGEST_UINT32 = 2**32 - 1
_RecipeVersion = Annotated[int, whole_number(1, _LARGEST_UINT32)]


@attrs.frozen
class Endpoint:
    host: Text
    port: Annotated[int, whole_number(1, LAST_PORT)]


@attrs.frozen
class Credential:
    provider: Annotated[str, one_of(*PROVIDERS)]
    reference: Text


@attrs.frozen
class Character:
    index: Annotated[int, whole_number(0, FIRST_PLAYER_GUID - 1)] | None = None
    id: Annotated[int, whole_number(FIRST_PLAYER_GUID, _LARGEST_UINT32)] | None = None
    name: Text | None = None


@attrs.frozen
class Policy:
    id: Annotated[str, one_of(*POLICIES)]
    role: Annotated[str, one_of("leader", "recruit")] | None = None


@attrs.frozen
class Remote:
    url: Text
    credential: Credential
    enabled: bool | None = None


@attrs.frozen
class SessionEntry:
    id: Text
    endpoint: Endpoint
    account: Text
    credential: Credential
    # These three may be left out, but the format does not allow them to be null.
    mode: Annotated[str | None, one_of("probe")] = None
    character: Annotated[Character | None, Character] = None
    policy: Annotated[Policy | None, Policy] = None
    character_options: dict[str, bool] | None = None
    login_commands: list[str] | None = None
    login_command_delay_ms: Annotated[int, whole_number(0, 2**31 - 1)] = COMMAND_DELAY_MS
    status_file: Path | None = None
    plugins: list[Text] | None = None
    plugin_tags: list[Text] | None = None
    plugin_settings: dict[str, dict[str, str]] | None = None
    remote: Remote | None = None
    # These three are not in OpenAC.
    profile: Path | None = None
    bot: Text | None = None
    bot_settings: dict[str, Annotated[object, any_value]] | None = None


@attrs.frozen
class Paths:
    root_directory: Path | None = None
    config_directory: Path | None = None
    data_directory: str | None = None
    cache_directory: str | None = None


@attrs.frozen
class Content:
    dat_directory: Path
    prepared_asset_path: Text
    prepared_asset_overlay_path: Text | None = None
    prepared_asset_base_recipe_version: _RecipeVersion | None = None
    prepared_asset_effective_recipe_version: _RecipeVersion | None = None


@attrs.frozen
class Process:
    paths: Paths | None = None
    content: Content | None = None


@attrs.frozen
class Document:
    version: Annotated[int, whole_number(VERSION, VERSION)]
    sessions: list[SessionEntry]
    process: Process | None = None
