"""Books, letters and signs."""

from typing import Annotated, ClassVar

from portalspace.net.messages.base import GameAction, GameEvent
from portalspace.net.messages.codec.fields import (
    I32,
    U32,
    Ascii,
    Bool,
    Guid,
    If,
    Record,
    Str,
    record,
)


@record(kw_only=True)
class Page(Record):
    """A book's listing may leave `text` out, to be fetched with BookPageData."""

    author_guid: Guid = 0
    author: Str = ""
    author_account: Str = ""
    _version: ClassVar[U32] = 0xFFFF_0002
    _has_text: ClassVar[U32]
    ignore_author: Bool = False
    text: Annotated[Str | None, If(0x1)] = None


@record
class BookData(GameAction):
    subtype = 0x00AA
    guid: Guid


@record(kw_only=True)
class BookDataResponse(GameEvent):
    subtype = 0x00B4
    guid: Guid
    max_pages: I32 = 1
    page_count: I32 = 1
    max_page_length: I32 = 1000
    pages: tuple[Page, ...] = ()
    inscription: Str = ""
    scribe_guid: Guid = 0
    scribe: Str = ""


@record
class BookPageData(GameAction):
    subtype = 0x00AE
    guid: Guid
    index: I32


@record
class BookPageDataResponse(GameEvent):
    subtype = 0x00B8
    guid: Guid
    index: I32
    page: Page


@record
class BookAddPage(GameAction):
    subtype = 0x00AC
    guid: Guid


@record
class BookAddPageResponse(GameEvent):
    subtype = 0x00B6
    guid: Guid
    index: I32
    success: Bool = True


@record
class BookModifyPage(GameAction):
    subtype = 0x00AB
    guid: Guid
    index: I32
    text: Ascii


@record
class BookModifyPageResponse(GameEvent):
    subtype = 0x00B5
    guid: Guid
    index: I32
    success: Bool = True


@record
class BookDeletePage(GameAction):
    subtype = 0x00AD
    guid: Guid
    index: I32


@record
class BookDeletePageResponse(GameEvent):
    subtype = 0x00B7
    guid: Guid
    index: I32
    success: Bool = True


@record
class SetInscription(GameAction):
    subtype = 0x00BF
    guid: Guid
    text: Ascii


@record
class InscriptionResponse(GameEvent):
    subtype = 0x00C3
    guid: Guid
    text: Str
    scribe_guid: Guid = 0
    scribe: Str = ""
    scribe_account: Str = ""
