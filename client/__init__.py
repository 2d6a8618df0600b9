"""An embeddable, actor-model Asheron's Call client runtime."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from portalspace.actors.character.actions.combat import AttackResult
    from portalspace.actors.character.state.appraisal import Appraisal
    from portalspace.actors.character.state.character import CharacterState, CombatMode
    from portalspace.actors.character.state.commerce import Trade, Vendor, Ware
    from portalspace.actors.character.state.enchantments import Enchantment
    from portalspace.actors.entity import Entity, Kind
    from portalspace.actors.errors import (
        ActionError,
        ActionRefused,
        ActionTimedOut,
        CharacterNotFound,
        ConfigError,
        ConnectionFailed,
        ConnectionLost,
        CreationRefused,
        CredentialError,
        Displaced,
        Error,
        FellBehind,
        HostDetached,
        LoginRefused,
        NotInWorld,
        RuntimeFailure,
        ServerSilent,
        TargetGone,
    )
    from portalspace.actors.events.base import Event, Outcome
    from portalspace.actors.events.character import (
        EnchantmentAdded,
        EnchantmentRemoved,
        SheetChanged,
        SpellForgotten,
        SpellLearned,
        VitalChanged,
    )
    from portalspace.actors.events.chat import Chat, Notice, Tell
    from portalspace.actors.events.combat import (
        AttackEvaded,
        AttackMissed,
        CombatModeChanged,
        DamageDealt,
        DamageTaken,
        Died,
        HealthReported,
        Killed,
        PlayerDied,
    )
    from portalspace.actors.events.entities import (
        Arrived,
        EnteredPortalSpace,
        Placed,
        Removed,
        Spawned,
        Updated,
    )
    from portalspace.actors.events.items import (
        ContainerClosed,
        ContainerOpened,
        GiftReceived,
        ItemLost,
        ItemReceived,
        TradeChanged,
        TradeCompleted,
        VendorOpened,
    )
    from portalspace.actors.events.objects import (
        Appraised,
        EnvironmentChanged,
        PropertyChanged,
        Question,
    )
    from portalspace.actors.events.session import (
        Connected,
        Connecting,
        Disconnected,
        Echo,
        EnteredWorld,
        UnknownMessage,
    )
    from portalspace.actors.events.social import AllegianceChanged, FellowshipChanged, FriendChanged
    from portalspace.actors.hosts.backoff import Backoff, Retrying
    from portalspace.actors.hosts.host import Host
    from portalspace.actors.snapshot import Snapshot
    from portalspace.api.blocking import BlockingClient, connect_blocking
    from portalspace.api.client import Client
    from portalspace.api.connecting import connect, list_characters
    from portalspace.api.replay import Replay
    from portalspace.api.runtime import Runtime
    from portalspace.api.scripts import destination, run_script
    from portalspace.hosting.links.loopback import open_sandbox
    from portalspace.hosting.outbox import EventStream
    from portalspace.viewer import Viewer, view
    from portalspace.world.position import Position
else:
    # Each name is imported on first use, so that importing the package costs next to nothing.
    _EXPORTS = {
        "actors.character.actions.combat": "AttackResult",
        "actors.character.state.appraisal": "Appraisal",
        "actors.character.state.character": "CharacterState CombatMode",
        "actors.character.state.commerce": "Trade Vendor Ware",
        "actors.character.state.enchantments": "Enchantment",
        "actors.entity": "Entity Kind",
        "actors.errors": (
            "ActionError ActionRefused ActionTimedOut CharacterNotFound ConfigError "
            "ConnectionFailed ConnectionLost CreationRefused CredentialError Displaced Error "
            "FellBehind HostDetached LoginRefused NotInWorld RuntimeFailure ServerSilent "
            "TargetGone"
        ),
        "actors.events.base": "Event Outcome",
        "actors.events.character": (
            "EnchantmentAdded EnchantmentRemoved SheetChanged SpellForgotten SpellLearned "
            "VitalChanged"
        ),
        "actors.events.chat": "Chat Notice Tell",
        "actors.events.combat": (
            "AttackEvaded AttackMissed CombatModeChanged DamageDealt DamageTaken Died "
            "HealthReported Killed PlayerDied"
        ),
        "actors.events.entities": "Arrived EnteredPortalSpace Placed Removed Spawned Updated",
        "actors.events.items": (
            "ContainerClosed ContainerOpened GiftReceived ItemLost ItemReceived TradeChanged "
            "TradeCompleted VendorOpened"
        ),
        "actors.events.objects": "Appraised EnvironmentChanged PropertyChanged Question",
        "actors.events.session": (
            "Connected Connecting Disconnected Echo EnteredWorld UnknownMessage"
        ),
        "actors.events.social": "AllegianceChanged FellowshipChanged FriendChanged",
        "actors.hosts.backoff": "Backoff Retrying",
        "actors.hosts.host": "Host",
        "actors.snapshot": "Snapshot",
        "api.blocking": "BlockingClient connect_blocking",
        "api.connecting": "connect list_characters",
        "hosting.outbox": "EventStream",
        "api.client": "Client",
        "hosting.links.loopback": "open_sandbox",
        "api.replay": "Replay",
        "api.runtime": "Runtime",
        "api.scripts": "destination run_script",
        "viewer": "Viewer view",
        "world.position": "Position",
    }
    _HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "ActionError",
    "ActionRefused",
    "ActionTimedOut",
    "AllegianceChanged",
    "Appraisal",
    "Appraised",
    "Arrived",
    "AttackEvaded",
    "AttackMissed",
    "AttackResult",
    "Backoff",
    "BlockingClient",
    "CharacterNotFound",
    "CharacterState",
    "Chat",
    "Client",
    "CombatMode",
    "CombatModeChanged",
    "ConfigError",
    "Connected",
    "Connecting",
    "ConnectionFailed",
    "ConnectionLost",
    "ContainerClosed",
    "ContainerOpened",
    "CreationRefused",
    "CredentialError",
    "DamageDealt",
    "DamageTaken",
    "Died",
    "Disconnected",
    "Displaced",
    "Echo",
    "Enchantment",
    "EnchantmentAdded",
    "EnchantmentRemoved",
    "EnteredPortalSpace",
    "EnteredWorld",
    "Entity",
    "EnvironmentChanged",
    "Error",
    "Event",
    "EventStream",
    "FellBehind",
    "FellowshipChanged",
    "FriendChanged",
    "GiftReceived",
    "HealthReported",
    "Host",
    "HostDetached",
    "ItemLost",
    "ItemReceived",
    "Killed",
    "Kind",
    "LoginRefused",
    "NotInWorld",
    "Notice",
    "Outcome",
    "Placed",
    "PlayerDied",
    "Position",
    "PropertyChanged",
    "Question",
    "Removed",
    "Replay",
    "Retrying",
    "Runtime",
    "RuntimeFailure",
    "ServerSilent",
    "SheetChanged",
    "Snapshot",
    "Spawned",
    "SpellForgotten",
    "SpellLearned",
    "TargetGone",
    "Tell",
    "Trade",
    "TradeChanged",
    "TradeCompleted",
    "UnknownMessage",
    "Updated",
    "Vendor",
    "VendorOpened",
    "Viewer",
    "VitalChanged",
    "Ware",
    "connect",
    "connect_blocking",
    "destination",
    "list_characters",
    "open_sandbox",
    "run_script",
    "view",
]
