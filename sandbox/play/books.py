"""Books and inscriptions."""

import attrs

from portalspace.net import messages as m
from portalspace.net.names import ChatType, ObjectFlag
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Player, Thing
from portalspace.sandbox.play.handlers import Refused, handles

MOST_PAGES = 10
PAGE_LENGTH = 1000


def show(player: Player, book: Thing) -> None:
    text, scribe = book.inscription or ("", None)
    player.send(
        m.BookDataResponse(
            guid=book.guid,
            max_pages=MOST_PAGES,
            page_count=MOST_PAGES,
            max_page_length=PAGE_LENGTH,
            pages=tuple(book.pages),
            inscription=text,
            scribe=scribe.name if scribe else "",
        )
    )


def _book(player: Player, guid: int) -> Thing:
    book = player.find(guid)
    if book is None or book.role is not Role.BOOK:
        raise Refused
    return book


def _has_written(player: Player, book: Thing, index: int) -> bool:
    return 0 <= index < len(book.pages) and book.pages[index].author_guid == player.guid


@handles(m.BookData)
def _read(player: Player, request: m.BookData) -> None:
    show(player, _book(player, request.guid))


@handles(m.BookPageData)
def _read_page(player: Player, request: m.BookPageData) -> None:
    book = _book(player, request.guid)
    if 0 <= request.index < len(book.pages):
        player.send(m.BookPageDataResponse(book.guid, request.index, book.pages[request.index]))


@handles(m.BookAddPage)
def _add_page(player: Player, request: m.BookAddPage) -> None:
    book = _book(player, request.guid)
    if len(book.pages) < MOST_PAGES:
        book.pages.append(m.Page(author_guid=player.guid, author=player.name, text=""))
        player.send(m.BookAddPageResponse(book.guid, len(book.pages) - 1))


@handles(m.BookModifyPage)
def _write(player: Player, request: m.BookModifyPage) -> None:
    """ACE reports success even when it has left the page as it was."""
    book, index = _book(player, request.guid), request.index
    if _has_written(player, book, index):
        book.pages[index] = attrs.evolve(book.pages[index], text=request.text[:PAGE_LENGTH])
    player.send(m.BookModifyPageResponse(book.guid, index))


@handles(m.BookDeletePage)
def _tear_out(player: Player, request: m.BookDeletePage) -> None:
    book = _book(player, request.guid)
    if is_own := _has_written(player, book, request.index):
        del book.pages[request.index]
    player.send(m.BookDeletePageResponse(book.guid, request.index, is_own))


@handles(m.SetInscription)
def _inscribe(player: Player, request: m.SetInscription) -> None:
    if (item := player.find(request.guid)) is None:
        return
    if ObjectFlag.INSCRIBABLE not in item.template.flags:
        player.inform(f"The {item.name} takes no inscription.", ChatType.SYSTEM)
    elif item.inscription is None or item.inscription[1] is player:
        item.inscription = (request.text[:PAGE_LENGTH], player) if request.text else None
