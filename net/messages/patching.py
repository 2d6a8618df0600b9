"""Patches to the client's DAT files, which a server may offer at login."""

from typing import Annotated, ClassVar

from portalspace.net.messages.base import ClientMessage, Queue, ServerMessage
from portalspace.net.messages.codec.fields import (
    I32,
    U32,
    Bool8,
    Record,
    Rest,
    record,
)
from portalspace.net.messages.codec.kinds import SizeOfRest


@record
class Revision(Record):
    """The records that one iteration of a DAT file brings or removes."""

    file_type: I32
    file_id: I32
    iteration: I32
    to_download: tuple[U32, ...] = ()
    to_purge: tuple[U32, ...] = ()


@record
class DDDBeginDDD(ServerMessage):
    opcode = 0xF7E7
    queue = Queue.DATABASE
    total_bytes: U32 = 0
    revisions: tuple[Revision, ...] = ()


@record
class DDDRequestDataMessage(ClientMessage):
    opcode = 0xF7E3
    queue = Queue.DATABASE
    record_type: U32
    record_id: U32


@record(kw_only=True)
class DDDDataMessage(ServerMessage):
    opcode = 0xF7E2
    queue = Queue.DATABASE
    file_type: I32
    file_id: I32
    record_type: U32
    record_id: U32
    iteration: U32
    compressed: Bool8
    version: U32 = 3
    _size: ClassVar[Annotated[int, SizeOfRest(excess=4)]]
    data: Rest = b""


@record
class DDDErrorMessage(ServerMessage):
    opcode = 0xF7E4
    queue = Queue.DATABASE
    record_type: U32
    record_id: U32
    error: U32 = 1
