"""Changes to one property of an object."""

from typing import ClassVar

from portalspace.net.messages.base import ServerMessage
from portalspace.net.messages.codec.fields import (
    F64,
    I32,
    I64,
    U8,
    U32,
    Align,
    Bool,
    Guid,
    Place,
    Str,
    record,
)


@record(kw_only=True)
class PrivateUpdate(ServerMessage):
    """A property of the player's own character. `seq` counts that one property's changes."""

    seq: U8 = 0
    key: U32


@record(kw_only=True)
class PublicUpdate(ServerMessage):
    """A property of any object."""

    seq: U8 = 0
    guid: Guid
    key: U32


@record(kw_only=True)
class PrivateUpdatePropertyInt(PrivateUpdate):
    opcode = 0x02CD
    value: I32


@record(kw_only=True)
class PublicUpdatePropertyInt(PublicUpdate):
    opcode = 0x02CE
    value: I32


@record(kw_only=True)
class PrivateUpdatePropertyInt64(PrivateUpdate):
    opcode = 0x02CF
    value: I64


@record(kw_only=True)
class PublicUpdatePropertyInt64(PublicUpdate):
    opcode = 0x02D0
    value: I64


@record(kw_only=True)
class PrivateUpdatePropertyBool(PrivateUpdate):
    opcode = 0x02D1
    value: Bool


@record(kw_only=True)
class PublicUpdatePropertyBool(PublicUpdate):
    opcode = 0x02D2
    value: Bool


@record(kw_only=True)
class PrivateUpdatePropertyFloat(PrivateUpdate):
    opcode = 0x02D3
    value: F64


@record(kw_only=True)
class PublicUpdatePropertyFloat(PublicUpdate):
    opcode = 0x02D4
    value: F64


@record(kw_only=True)
class PrivateUpdatePropertyString(PrivateUpdate):
    opcode = 0x02D5
    _gap: ClassVar[Align]
    value: Str


@record(kw_only=True)
class PublicUpdatePropertyString(PublicUpdate):
    opcode = 0x02D6
    guid: Guid  # after the key, in this message alone
    _gap: ClassVar[Align]
    value: Str


@record(kw_only=True)
class PrivateUpdateDataID(PrivateUpdate):
    opcode = 0x02D7
    value: U32


@record(kw_only=True)
class PublicUpdateDataID(PublicUpdate):
    opcode = 0x02D8
    value: U32


@record(kw_only=True)
class PrivateUpdateInstanceID(PrivateUpdate):
    opcode = 0x02D9
    value: Guid


@record(kw_only=True)
class PublicUpdateInstanceID(PublicUpdate):
    opcode = 0x02DA
    value: Guid


@record(kw_only=True)
class PrivateUpdatePosition(PrivateUpdate):
    opcode = 0x02DB
    value: Place


@record(kw_only=True)
class PublicUpdatePosition(PublicUpdate):
    opcode = 0x02DC
    value: Place
