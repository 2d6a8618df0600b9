"""An embeddable, actor-model Asheron's Call client runtime."""

# Written by `python -m tools.generate` from tools/exports.py. Do not edit.

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from portalspace.actors.entity import Entity as Entity
    from portalspace.actors.entity import Kind as Kind
    from portalspace.actors.errors import ActionCrashed as ActionCrashed
    from portalspace.actors.errors import ActionError as ActionError
    from portalspace.actors.errors import ActionRefused as ActionRefused
    from portalspace.actors.errors import ActionTimedOut as ActionTimedOut
    from portalspace.actors.errors import Blocked as Blocked
    from portalspace.actors.errors import CharacterDead as CharacterDead
    from portalspace.actors.errors import CharacterNotFound as CharacterNotFound
    from portalspace.actors.errors import ConfigError as ConfigError
    from portalspace.actors.errors import ConnectionFailed as ConnectionFailed
    from portalspace.actors.errors import ConnectionLost as ConnectionLost
    from portalspace.actors.errors import CreationRefused as CreationRefused
    from portalspace.actors.errors import CredentialError as CredentialError
    from portalspace.actors.errors import Displaced as Displaced
    from portalspace.actors.errors import Error as Error
    from portalspace.actors.errors import Fate as Fate
    from portalspace.actors.errors import FellBehind as FellBehind
    from portalspace.actors.errors import HostDetached as HostDetached
    from portalspace.actors.errors import LoginRefused as LoginRefused
    from portalspace.actors.errors import MissingComponents as MissingComponents
    from portalspace.actors.errors import NoRoute as NoRoute
    from portalspace.actors.errors import NotEnoughMana as NotEnoughMana
    from portalspace.actors.errors import NotInWorld as NotInWorld
    from portalspace.actors.errors import OutOfAmmunition as OutOfAmmunition
    from portalspace.actors.errors import OutOfRange as OutOfRange
    from portalspace.actors.errors import PartlyDone as PartlyDone
    from portalspace.actors.errors import RuntimeFailure as RuntimeFailure
    from portalspace.actors.errors import ServerSilent as ServerSilent
    from portalspace.actors.errors import SkillCheckFailed as SkillCheckFailed
    from portalspace.actors.errors import SpellFizzled as SpellFizzled
    from portalspace.actors.errors import SpellResisted as SpellResisted
    from portalspace.actors.errors import TargetGone as TargetGone
    from portalspace.actors.errors import TooBusy as TooBusy
    from portalspace.actors.errors import TooHeavy as TooHeavy
    from portalspace.actors.events.base import Event as Event
    from portalspace.actors.events.base import Outcome as Outcome
    from portalspace.actors.events.entities import ApproachEnded as ApproachEnded
    from portalspace.actors.events.entities import Arrived as Arrived
    from portalspace.actors.events.entities import Collided as Collided
    from portalspace.actors.events.entities import EnteredPortalSpace as EnteredPortalSpace
    from portalspace.actors.events.entities import EntityEvent as EntityEvent
    from portalspace.actors.events.entities import Placed as Placed
    from portalspace.actors.events.entities import PlacementCause as PlacementCause
    from portalspace.actors.events.entities import PlacementFailed as PlacementFailed
    from portalspace.actors.events.entities import Removal as Removal
    from portalspace.actors.events.entities import Removed as Removed
    from portalspace.actors.events.entities import Spawned as Spawned
    from portalspace.actors.events.entities import Updated as Updated
    from portalspace.actors.events.session import CharacterSelected as CharacterSelected
    from portalspace.actors.events.session import Connected as Connected
    from portalspace.actors.events.session import Connecting as Connecting
    from portalspace.actors.events.session import Disconnected as Disconnected
    from portalspace.actors.events.session import Disconnecting as Disconnecting
    from portalspace.actors.events.session import Disposed as Disposed
    from portalspace.actors.events.session import Echo as Echo
    from portalspace.actors.events.session import EnteredWorld as EnteredWorld
    from portalspace.actors.events.session import RawMessage as RawMessage
    from portalspace.actors.events.session import TeardownStalled as TeardownStalled
    from portalspace.actors.events.session import UnknownMessage as UnknownMessage
    from portalspace.actors.features.allegiance.actions import BreakAllegiance as BreakAllegiance
    from portalspace.actors.features.allegiance.actions import SwearAllegiance as SwearAllegiance
    from portalspace.actors.features.allegiance.events import AllegianceChanged as AllegianceChanged
    from portalspace.actors.features.allegiance.state import Allegiance as Allegiance
    from portalspace.actors.features.appraisal.actions import Appraise as Appraise
    from portalspace.actors.features.appraisal.events import Appraised as Appraised
    from portalspace.actors.features.appraisal.state import Appraisal as Appraisal
    from portalspace.actors.features.books.actions import DeletePage as DeletePage
    from portalspace.actors.features.books.actions import Inscribe as Inscribe
    from portalspace.actors.features.books.actions import ReadBook as ReadBook
    from portalspace.actors.features.books.actions import WritePage as WritePage
    from portalspace.actors.features.books.state import Book as Book
    from portalspace.actors.features.books.state import Page as Page
    from portalspace.actors.features.chat.actions import ClientCommand as ClientCommand
    from portalspace.actors.features.chat.actions import Command as Command
    from portalspace.actors.features.chat.actions import Emote as Emote
    from portalspace.actors.features.chat.actions import Say as Say
    from portalspace.actors.features.chat.actions import SayOn as SayOn
    from portalspace.actors.features.chat.actions import SendReply as SendReply
    from portalspace.actors.features.chat.actions import SendTell as SendTell
    from portalspace.actors.features.chat.actions import SetAfk as SetAfk
    from portalspace.actors.features.chat.actions import Squelch as Squelch
    from portalspace.actors.features.chat.events import Chat as Chat
    from portalspace.actors.features.chat.events import Notice as Notice
    from portalspace.actors.features.chat.events import SquelchesChanged as SquelchesChanged
    from portalspace.actors.features.chat.events import Tell as Tell
    from portalspace.actors.features.combat.actions import Attack as Attack
    from portalspace.actors.features.combat.actions import Kill as Kill
    from portalspace.actors.features.combat.actions import SetCombatMode as SetCombatMode
    from portalspace.actors.features.combat.events import AttackEvaded as AttackEvaded
    from portalspace.actors.features.combat.events import AttackMissed as AttackMissed
    from portalspace.actors.features.combat.events import CombatModeChanged as CombatModeChanged
    from portalspace.actors.features.combat.events import DamageDealt as DamageDealt
    from portalspace.actors.features.combat.events import DamageTaken as DamageTaken
    from portalspace.actors.features.combat.events import Died as Died
    from portalspace.actors.features.combat.events import HealthReported as HealthReported
    from portalspace.actors.features.combat.events import Killed as Killed
    from portalspace.actors.features.combat.events import PlayerDied as PlayerDied
    from portalspace.actors.features.combat.state import AttackResult as AttackResult
    from portalspace.actors.features.combat.state import CombatMode as CombatMode
    from portalspace.actors.features.containers.actions import Close as Close
    from portalspace.actors.features.containers.actions import ListConsents as ListConsents
    from portalspace.actors.features.containers.actions import Loot as Loot
    from portalspace.actors.features.containers.actions import Open as Open
    from portalspace.actors.features.containers.actions import Permit as Permit
    from portalspace.actors.features.containers.actions import RemoveConsent as RemoveConsent
    from portalspace.actors.features.containers.events import ContainerClosed as ContainerClosed
    from portalspace.actors.features.containers.events import ContainerOpened as ContainerOpened
    from portalspace.actors.features.crafting.actions import ConfirmCraft as ConfirmCraft
    from portalspace.actors.features.crafting.actions import Craft as Craft
    from portalspace.actors.features.crafting.actions import Drain as Drain
    from portalspace.actors.features.crafting.actions import ItemMana as ItemMana
    from portalspace.actors.features.crafting.actions import Recharge as Recharge
    from portalspace.actors.features.crafting.actions import Salvage as Salvage
    from portalspace.actors.features.crafting.actions import Tinker as Tinker
    from portalspace.actors.features.crafting.state import Crafted as Crafted
    from portalspace.actors.features.fellowship.actions import CreateFellowship as CreateFellowship
    from portalspace.actors.features.fellowship.actions import Dismiss as Dismiss
    from portalspace.actors.features.fellowship.actions import PassLeadership as PassLeadership
    from portalspace.actors.features.fellowship.actions import QuitFellowship as QuitFellowship
    from portalspace.actors.features.fellowship.actions import Recruit as Recruit
    from portalspace.actors.features.fellowship.actions import (
        SetFellowshipOpen as SetFellowshipOpen,
    )
    from portalspace.actors.features.fellowship.events import FellowshipChanged as FellowshipChanged
    from portalspace.actors.features.fellowship.state import Fellowship as Fellowship
    from portalspace.actors.features.friends.actions import AddFriend as AddFriend
    from portalspace.actors.features.friends.actions import RemoveFriend as RemoveFriend
    from portalspace.actors.features.friends.events import FriendChanged as FriendChanged
    from portalspace.actors.features.friends.state import Person as Person
    from portalspace.actors.features.inventory.actions import Drop as Drop
    from portalspace.actors.features.inventory.actions import Equip as Equip
    from portalspace.actors.features.inventory.actions import Give as Give
    from portalspace.actors.features.inventory.actions import Merge as Merge
    from portalspace.actors.features.inventory.actions import MoveItem as MoveItem
    from portalspace.actors.features.inventory.actions import Split as Split
    from portalspace.actors.features.inventory.actions import Stack as Stack
    from portalspace.actors.features.inventory.events import GiftReceived as GiftReceived
    from portalspace.actors.features.inventory.events import ItemLost as ItemLost
    from portalspace.actors.features.inventory.events import ItemReceived as ItemReceived
    from portalspace.actors.features.magic.actions import Cast as Cast
    from portalspace.actors.features.magic.events import EnchantmentAdded as EnchantmentAdded
    from portalspace.actors.features.magic.events import EnchantmentRemoved as EnchantmentRemoved
    from portalspace.actors.features.magic.events import SpellForgotten as SpellForgotten
    from portalspace.actors.features.magic.events import SpellLearned as SpellLearned
    from portalspace.actors.features.magic.state import Enchantment as Enchantment
    from portalspace.actors.features.magic.state import Spell as Spell
    from portalspace.actors.features.options.actions import SetOption as SetOption
    from portalspace.actors.features.properties.events import PropertyChanged as PropertyChanged
    from portalspace.actors.features.sending import Send as Send
    from portalspace.actors.features.sheet.actions import Improve as Improve
    from portalspace.actors.features.sheet.actions import Train as Train
    from portalspace.actors.features.sheet.events import SheetChanged as SheetChanged
    from portalspace.actors.features.sheet.events import VitalChanged as VitalChanged
    from portalspace.actors.features.sheet.state import Skill as Skill
    from portalspace.actors.features.sheet.state import Stat as Stat
    from portalspace.actors.features.sheet.state import Vital as Vital
    from portalspace.actors.features.state import CharacterState as CharacterState
    from portalspace.actors.features.trade.actions import AcceptTrade as AcceptTrade
    from portalspace.actors.features.trade.actions import CloseTrade as CloseTrade
    from portalspace.actors.features.trade.actions import DeclineTrade as DeclineTrade
    from portalspace.actors.features.trade.actions import Offer as Offer
    from portalspace.actors.features.trade.actions import OpenTrade as OpenTrade
    from portalspace.actors.features.trade.actions import ResetTrade as ResetTrade
    from portalspace.actors.features.trade.events import TradeChanged as TradeChanged
    from portalspace.actors.features.trade.events import TradeCompleted as TradeCompleted
    from portalspace.actors.features.trade.events import TradeOpened as TradeOpened
    from portalspace.actors.features.trade.state import Trade as Trade
    from portalspace.actors.features.travel.actions import Die as Die
    from portalspace.actors.features.travel.actions import Recall as Recall
    from portalspace.actors.features.travel.events import EnvironmentChanged as EnvironmentChanged
    from portalspace.actors.features.travel.events import Travelled as Travelled
    from portalspace.actors.features.travel.journeys import ExtendAtlas as ExtendAtlas
    from portalspace.actors.features.travel.journeys import GoTo as GoTo
    from portalspace.actors.features.travel.journeys import RouteTo as RouteTo
    from portalspace.actors.features.travel.state import Environment as Environment
    from portalspace.actors.features.uninterpreted import MessageReceived as MessageReceived
    from portalspace.actors.features.using.actions import Confirm as Confirm
    from portalspace.actors.features.using.actions import OpenDoor as OpenDoor
    from portalspace.actors.features.using.actions import Use as Use
    from portalspace.actors.features.using.actions import UseOn as UseOn
    from portalspace.actors.features.using.events import Question as Question
    from portalspace.actors.features.using.state import Reaction as Reaction
    from portalspace.actors.features.vendors.actions import Browse as Browse
    from portalspace.actors.features.vendors.actions import Buy as Buy
    from portalspace.actors.features.vendors.actions import Sell as Sell
    from portalspace.actors.features.vendors.events import VendorOpened as VendorOpened
    from portalspace.actors.features.vendors.state import Sale as Sale
    from portalspace.actors.features.vendors.state import Vendor as Vendor
    from portalspace.actors.features.vendors.state import Ware as Ware
    from portalspace.actors.hosts.backoff import Backoff as Backoff
    from portalspace.actors.hosts.backoff import Retrying as Retrying
    from portalspace.actors.hosts.host import Host as Host
    from portalspace.actors.protocol.hosts import Action as Action
    from portalspace.actors.session.creation import NewCharacter as NewCharacter
    from portalspace.actors.snapshot import Course as Course
    from portalspace.actors.snapshot import Phase as Phase
    from portalspace.actors.snapshot import SessionStatus as SessionStatus
    from portalspace.actors.snapshot import Snapshot as Snapshot
    from portalspace.actors.snapshot import Traffic as Traffic
    from portalspace.actors.snapshot import WorldView as WorldView
    from portalspace.api.base_client import Activity as Activity
    from portalspace.api.blocking import BlockingClient as BlockingClient
    from portalspace.api.blocking import connect_blocking as connect_blocking
    from portalspace.api.client import Client as Client
    from portalspace.api.connecting import connect as connect
    from portalspace.api.connecting import delete_character as delete_character
    from portalspace.api.connecting import list_characters as list_characters
    from portalspace.api.connecting import restore_character as restore_character
    from portalspace.api.jobs import Job as Job
    from portalspace.api.jobs import JobCancelled as JobCancelled
    from portalspace.api.replay import Replay as Replay
    from portalspace.api.runtime import Runtime as Runtime
    from portalspace.api.scripts import destination as destination
    from portalspace.api.scripts import run_script as run_script
    from portalspace.api.stopping import stop_requested as stop_requested
    from portalspace.api.streams import EventStream as EventStream
    from portalspace.hosting.journal.rerun import Divergence as Divergence
    from portalspace.hosting.links.loopback import open_sandbox as open_sandbox
    from portalspace.net.names.error_codes import ErrorCode as ErrorCode
    from portalspace.net.names.text_error_codes import TextErrorCode as TextErrorCode
    from portalspace.viewer import Viewer as Viewer
    from portalspace.viewer import view as view
    from portalspace.world.motion.orders import ChargeJump as ChargeJump
    from portalspace.world.motion.orders import Follow as Follow
    from portalspace.world.motion.orders import Gesture as Gesture
    from portalspace.world.motion.orders import HoldKeys as HoldKeys
    from portalspace.world.motion.orders import Jump as Jump
    from portalspace.world.motion.orders import MoveTo as MoveTo
    from portalspace.world.motion.orders import Reposition as Reposition
    from portalspace.world.motion.orders import Stop as Stop
    from portalspace.world.motion.orders import Target as Target
    from portalspace.world.motion.orders import TurnTo as TurnTo
    from portalspace.world.navigation.atlas import Atlas as Atlas
    from portalspace.world.navigation.atlas import PortalLink as PortalLink
    from portalspace.world.navigation.atlas import RecallLink as RecallLink
    from portalspace.world.navigation.route import Route as Route
    from portalspace.world.navigation.route import Waypoint as Waypoint
    from portalspace.world.navigation.route import Why as Why
    from portalspace.world.notation import InvalidPosition as InvalidPosition
    from portalspace.world.notation import MapCoordinates as MapCoordinates
    from portalspace.world.position import Position as Position
    from portalspace.world.vectors import Quat as Quat
    from portalspace.world.vectors import Vec3 as Vec3
else:
    # Each name is imported on first use, so that importing the package costs next to nothing.
    _HOMES = {
        "AcceptTrade": "actors.features.trade.actions",
        "Action": "actors.protocol.hosts",
        "ActionCrashed": "actors.errors",
        "ActionError": "actors.errors",
        "ActionRefused": "actors.errors",
        "ActionTimedOut": "actors.errors",
        "Activity": "api.base_client",
        "AddFriend": "actors.features.friends.actions",
        "Allegiance": "actors.features.allegiance.state",
        "AllegianceChanged": "actors.features.allegiance.events",
        "Appraisal": "actors.features.appraisal.state",
        "Appraise": "actors.features.appraisal.actions",
        "Appraised": "actors.features.appraisal.events",
        "ApproachEnded": "actors.events.entities",
        "Arrived": "actors.events.entities",
        "Atlas": "world.navigation.atlas",
        "Attack": "actors.features.combat.actions",
        "AttackEvaded": "actors.features.combat.events",
        "AttackMissed": "actors.features.combat.events",
        "AttackResult": "actors.features.combat.state",
        "Backoff": "actors.hosts.backoff",
        "Blocked": "actors.errors",
        "BlockingClient": "api.blocking",
        "Book": "actors.features.books.state",
        "BreakAllegiance": "actors.features.allegiance.actions",
        "Browse": "actors.features.vendors.actions",
        "Buy": "actors.features.vendors.actions",
        "Cast": "actors.features.magic.actions",
        "CharacterDead": "actors.errors",
        "CharacterNotFound": "actors.errors",
        "CharacterSelected": "actors.events.session",
        "CharacterState": "actors.features.state",
        "ChargeJump": "world.motion.orders",
        "Chat": "actors.features.chat.events",
        "Client": "api.client",
        "ClientCommand": "actors.features.chat.actions",
        "Close": "actors.features.containers.actions",
        "CloseTrade": "actors.features.trade.actions",
        "Collided": "actors.events.entities",
        "CombatMode": "actors.features.combat.state",
        "CombatModeChanged": "actors.features.combat.events",
        "Command": "actors.features.chat.actions",
        "ConfigError": "actors.errors",
        "Confirm": "actors.features.using.actions",
        "ConfirmCraft": "actors.features.crafting.actions",
        "Connected": "actors.events.session",
        "Connecting": "actors.events.session",
        "ConnectionFailed": "actors.errors",
        "ConnectionLost": "actors.errors",
        "ContainerClosed": "actors.features.containers.events",
        "ContainerOpened": "actors.features.containers.events",
        "Course": "actors.snapshot",
        "Craft": "actors.features.crafting.actions",
        "Crafted": "actors.features.crafting.state",
        "CreateFellowship": "actors.features.fellowship.actions",
        "CreationRefused": "actors.errors",
        "CredentialError": "actors.errors",
        "DamageDealt": "actors.features.combat.events",
        "DamageTaken": "actors.features.combat.events",
        "DeclineTrade": "actors.features.trade.actions",
        "DeletePage": "actors.features.books.actions",
        "Die": "actors.features.travel.actions",
        "Died": "actors.features.combat.events",
        "Disconnected": "actors.events.session",
        "Disconnecting": "actors.events.session",
        "Dismiss": "actors.features.fellowship.actions",
        "Displaced": "actors.errors",
        "Disposed": "actors.events.session",
        "Divergence": "hosting.journal.rerun",
        "Drain": "actors.features.crafting.actions",
        "Drop": "actors.features.inventory.actions",
        "Echo": "actors.events.session",
        "Emote": "actors.features.chat.actions",
        "Enchantment": "actors.features.magic.state",
        "EnchantmentAdded": "actors.features.magic.events",
        "EnchantmentRemoved": "actors.features.magic.events",
        "EnteredPortalSpace": "actors.events.entities",
        "EnteredWorld": "actors.events.session",
        "Entity": "actors.entity",
        "EntityEvent": "actors.events.entities",
        "Environment": "actors.features.travel.state",
        "EnvironmentChanged": "actors.features.travel.events",
        "Equip": "actors.features.inventory.actions",
        "Error": "actors.errors",
        "ErrorCode": "net.names.error_codes",
        "Event": "actors.events.base",
        "EventStream": "api.streams",
        "ExtendAtlas": "actors.features.travel.journeys",
        "Fate": "actors.errors",
        "FellBehind": "actors.errors",
        "Fellowship": "actors.features.fellowship.state",
        "FellowshipChanged": "actors.features.fellowship.events",
        "Follow": "world.motion.orders",
        "FriendChanged": "actors.features.friends.events",
        "Gesture": "world.motion.orders",
        "GiftReceived": "actors.features.inventory.events",
        "Give": "actors.features.inventory.actions",
        "GoTo": "actors.features.travel.journeys",
        "HealthReported": "actors.features.combat.events",
        "HoldKeys": "world.motion.orders",
        "Host": "actors.hosts.host",
        "HostDetached": "actors.errors",
        "Improve": "actors.features.sheet.actions",
        "Inscribe": "actors.features.books.actions",
        "InvalidPosition": "world.notation",
        "ItemLost": "actors.features.inventory.events",
        "ItemMana": "actors.features.crafting.actions",
        "ItemReceived": "actors.features.inventory.events",
        "Job": "api.jobs",
        "JobCancelled": "api.jobs",
        "Jump": "world.motion.orders",
        "Kill": "actors.features.combat.actions",
        "Killed": "actors.features.combat.events",
        "Kind": "actors.entity",
        "ListConsents": "actors.features.containers.actions",
        "LoginRefused": "actors.errors",
        "Loot": "actors.features.containers.actions",
        "MapCoordinates": "world.notation",
        "Merge": "actors.features.inventory.actions",
        "MessageReceived": "actors.features.uninterpreted",
        "MissingComponents": "actors.errors",
        "MoveItem": "actors.features.inventory.actions",
        "MoveTo": "world.motion.orders",
        "NewCharacter": "actors.session.creation",
        "NoRoute": "actors.errors",
        "NotEnoughMana": "actors.errors",
        "NotInWorld": "actors.errors",
        "Notice": "actors.features.chat.events",
        "Offer": "actors.features.trade.actions",
        "Open": "actors.features.containers.actions",
        "OpenDoor": "actors.features.using.actions",
        "OpenTrade": "actors.features.trade.actions",
        "OutOfAmmunition": "actors.errors",
        "OutOfRange": "actors.errors",
        "Outcome": "actors.events.base",
        "Page": "actors.features.books.state",
        "PartlyDone": "actors.errors",
        "PassLeadership": "actors.features.fellowship.actions",
        "Permit": "actors.features.containers.actions",
        "Person": "actors.features.friends.state",
        "Phase": "actors.snapshot",
        "Placed": "actors.events.entities",
        "PlacementCause": "actors.events.entities",
        "PlacementFailed": "actors.events.entities",
        "PlayerDied": "actors.features.combat.events",
        "PortalLink": "world.navigation.atlas",
        "Position": "world.position",
        "PropertyChanged": "actors.features.properties.events",
        "Quat": "world.vectors",
        "Question": "actors.features.using.events",
        "QuitFellowship": "actors.features.fellowship.actions",
        "RawMessage": "actors.events.session",
        "Reaction": "actors.features.using.state",
        "ReadBook": "actors.features.books.actions",
        "Recall": "actors.features.travel.actions",
        "RecallLink": "world.navigation.atlas",
        "Recharge": "actors.features.crafting.actions",
        "Recruit": "actors.features.fellowship.actions",
        "Removal": "actors.events.entities",
        "RemoveConsent": "actors.features.containers.actions",
        "RemoveFriend": "actors.features.friends.actions",
        "Removed": "actors.events.entities",
        "Replay": "api.replay",
        "Reposition": "world.motion.orders",
        "ResetTrade": "actors.features.trade.actions",
        "Retrying": "actors.hosts.backoff",
        "Route": "world.navigation.route",
        "RouteTo": "actors.features.travel.journeys",
        "Runtime": "api.runtime",
        "RuntimeFailure": "actors.errors",
        "Sale": "actors.features.vendors.state",
        "Salvage": "actors.features.crafting.actions",
        "Say": "actors.features.chat.actions",
        "SayOn": "actors.features.chat.actions",
        "Sell": "actors.features.vendors.actions",
        "Send": "actors.features.sending",
        "SendReply": "actors.features.chat.actions",
        "SendTell": "actors.features.chat.actions",
        "ServerSilent": "actors.errors",
        "SessionStatus": "actors.snapshot",
        "SetAfk": "actors.features.chat.actions",
        "SetCombatMode": "actors.features.combat.actions",
        "SetFellowshipOpen": "actors.features.fellowship.actions",
        "SetOption": "actors.features.options.actions",
        "SheetChanged": "actors.features.sheet.events",
        "Skill": "actors.features.sheet.state",
        "SkillCheckFailed": "actors.errors",
        "Snapshot": "actors.snapshot",
        "Spawned": "actors.events.entities",
        "Spell": "actors.features.magic.state",
        "SpellFizzled": "actors.errors",
        "SpellForgotten": "actors.features.magic.events",
        "SpellLearned": "actors.features.magic.events",
        "SpellResisted": "actors.errors",
        "Split": "actors.features.inventory.actions",
        "Squelch": "actors.features.chat.actions",
        "SquelchesChanged": "actors.features.chat.events",
        "Stack": "actors.features.inventory.actions",
        "Stat": "actors.features.sheet.state",
        "Stop": "world.motion.orders",
        "SwearAllegiance": "actors.features.allegiance.actions",
        "Target": "world.motion.orders",
        "TargetGone": "actors.errors",
        "TeardownStalled": "actors.events.session",
        "Tell": "actors.features.chat.events",
        "TextErrorCode": "net.names.text_error_codes",
        "Tinker": "actors.features.crafting.actions",
        "TooBusy": "actors.errors",
        "TooHeavy": "actors.errors",
        "Trade": "actors.features.trade.state",
        "TradeChanged": "actors.features.trade.events",
        "TradeCompleted": "actors.features.trade.events",
        "TradeOpened": "actors.features.trade.events",
        "Traffic": "actors.snapshot",
        "Train": "actors.features.sheet.actions",
        "Travelled": "actors.features.travel.events",
        "TurnTo": "world.motion.orders",
        "UnknownMessage": "actors.events.session",
        "Updated": "actors.events.entities",
        "Use": "actors.features.using.actions",
        "UseOn": "actors.features.using.actions",
        "Vec3": "world.vectors",
        "Vendor": "actors.features.vendors.state",
        "VendorOpened": "actors.features.vendors.events",
        "Viewer": "viewer",
        "Vital": "actors.features.sheet.state",
        "VitalChanged": "actors.features.sheet.events",
        "Ware": "actors.features.vendors.state",
        "Waypoint": "world.navigation.route",
        "Why": "world.navigation.route",
        "WorldView": "actors.snapshot",
        "WritePage": "actors.features.books.actions",
        "connect": "api.connecting",
        "connect_blocking": "api.blocking",
        "delete_character": "api.connecting",
        "destination": "api.scripts",
        "list_characters": "api.connecting",
        "open_sandbox": "hosting.links.loopback",
        "restore_character": "api.connecting",
        "run_script": "api.scripts",
        "stop_requested": "api.stopping",
        "view": "viewer",
    }
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
