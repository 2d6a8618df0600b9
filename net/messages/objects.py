"""Objects appearing, changing and going away."""

from typing import ClassVar

from portalspace.net.messages.base import ClientMessage, Queue, ServerMessage
from portalspace.net.messages.codec.fields import (
    F32,
    U16,
    U32,
    Align,
    Guid,
    record,
)
from portalspace.net.messages.descriptions import ModelDesc, PhysicsDesc, WeenieDesc


@record(kw_only=True)
class ObjectDescription(ServerMessage):
    """What CreateObject and UpdateObject share."""

    queue = Queue.SMARTBOX
    guid: Guid
    model: ModelDesc = ModelDesc()
    physics: PhysicsDesc = PhysicsDesc()
    weenie: WeenieDesc


@record
class CreateObject(ObjectDescription):
    opcode = 0xF745


@record
class UpdateObject(ObjectDescription):
    opcode = 0xF7DB


@record
class ForceObjectDescSend(ClientMessage):
    """Asks for the description of an object that the client has heard of but not seen."""

    opcode = 0xF6EA
    queue = Queue.CONTROL
    guid: Guid


@record
class PlayerCreate(ServerMessage):
    opcode = 0xF746
    queue = Queue.SMARTBOX
    guid: Guid


@record
class DeleteObject(ServerMessage):
    opcode = 0xF747
    queue = Queue.SMARTBOX
    guid: Guid
    instance_seq: U16 = 0
    _end: ClassVar[Align]


@record
class ObjDescEvent(ServerMessage):
    opcode = 0xF625
    queue = Queue.SMARTBOX
    guid: Guid
    model: ModelDesc = ModelDesc()
    instance_seq: U16 = 0
    visual_desc_seq: U16 = 0


@record
class SetState(ServerMessage):
    opcode = 0xF74B
    queue = Queue.SMARTBOX
    guid: Guid
    state: U32
    instance_seq: U16 = 0
    state_seq: U16 = 0


@record
class ParentEvent(ServerMessage):
    opcode = 0xF749
    queue = Queue.SMARTBOX
    parent_guid: Guid
    child_guid: Guid
    location: U32 = 0
    placement: U32 = 0
    parent_instance_seq: U16 = 0
    child_position_seq: U16 = 0


@record
class PickupEvent(ServerMessage):
    opcode = 0xF74A
    queue = Queue.SMARTBOX
    guid: Guid
    instance_seq: U16 = 0
    position_seq: U16 = 0


@record
class Sound(ServerMessage):
    opcode = 0xF750
    queue = Queue.SMARTBOX
    guid: Guid
    sound: U32
    volume: F32 = 1.0


@record
class Script(ServerMessage):
    """A visual effect."""

    opcode = 0xF755
    queue = Queue.SMARTBOX
    guid: Guid
    script: U32
    speed: F32 = 1.0


@record
class AdminEnvirons(ServerMessage):
    """Fog of some colour, or a sound heard everywhere."""

    opcode = 0xEA60
    change: U32
