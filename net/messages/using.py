"""Using things, the errors that follow, and the server's yes-or-no questions."""

from portalspace.net.messages.base import GameAction, GameEvent
from portalspace.net.messages.codec.fields import (
    U32,
    Bool,
    Guid,
    Str,
    record,
)


@record
class UseItem(GameAction):
    subtype = 0x0036
    guid: Guid


@record
class UseWithTarget(GameAction):
    subtype = 0x0035
    guid: Guid
    target_guid: Guid


@record
class UseDone(GameEvent):
    """Ends a use, a cast, a purchase or a sale."""

    subtype = 0x01C7
    error: U32 = 0


@record
class WeenieError(GameEvent):
    subtype = 0x028A
    error: U32


@record
class WeenieErrorWithString(GameEvent):
    subtype = 0x028B
    error: U32
    text: Str


@record
class ConfirmationRequest(GameEvent):
    subtype = 0x0274
    confirmation_type: U32
    context: U32
    text: Str


@record
class ConfirmationResponse(GameAction):
    subtype = 0x0275
    confirmation_type: U32
    context: U32
    accepted: Bool


@record
class ConfirmationDone(GameEvent):
    """The server has withdrawn its question."""

    subtype = 0x0276
    confirmation_type: U32
    context: U32
