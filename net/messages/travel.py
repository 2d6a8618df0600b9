"""Teleports and recalls."""

from typing import ClassVar

from portalspace.net.messages.base import GameAction, GameEvent, Queue, ServerMessage
from portalspace.net.messages.codec.fields import (
    F32,
    U16,
    Align,
    Ascii,
    Place,
    record,
)


@record
class PlayerTeleport(ServerMessage):
    opcode = 0xF751
    queue = Queue.SMARTBOX
    teleport_seq: U16
    _end: ClassVar[Align]


@record
class TeleToLifestone(GameAction):
    subtype = 0x0063


@record
class TeleToMarketPlace(GameAction):
    subtype = 0x028D


@record
class TeleToHouse(GameAction):
    subtype = 0x0262


@record
class TeleToMansion(GameAction):
    subtype = 0x0278


@record
class RecallAllegianceHometown(GameAction):
    subtype = 0x02AB


@record
class TeleToPkArena(GameAction):
    subtype = 0x0027


@record
class TeleToPklArena(GameAction):
    subtype = 0x0026


@record
class AdvocateTeleport(GameAction):
    """A click on the map, which only the staff may use."""

    subtype = 0x00D6
    name: Ascii
    position: Place


@record
class PortalStormBrewing(GameEvent):
    subtype = 0x02C9
    extent: F32 = 0.4


@record
class PortalStormImminent(GameEvent):
    subtype = 0x02CA
    extent: F32 = 0.6


@record
class PortalStorm(GameEvent):
    subtype = 0x02CB


@record
class PortalStormSubsided(GameEvent):
    subtype = 0x02CC
