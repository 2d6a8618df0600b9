"""Teleports and recalls."""

from typing import ClassVar

from portalspace.net.messages.base import GameAction, Queue, ServerMessage
from portalspace.net.messages.codec.fields import (
    U16,
    Align,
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
