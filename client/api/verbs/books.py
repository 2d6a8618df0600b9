"""Books and inscriptions."""

from portalspace.actors.character.arguments import Thing
from portalspace.actors.features.books.actions import DeletePage, Inscribe, ReadBook, WritePage
from portalspace.actors.features.books.state import Book
from portalspace.api.verbs.base import Base


class BooksVerbs(Base):
    async def read_book(self, book: Thing, *, timeout: float | None = None) -> Book:
        """Returns all the pages of a book, a letter or a sign, walking to it if need be."""
        return await self._do(ReadBook(book), timeout)

    async def write_page(
        self, book: Thing, text: str, page: int | None = None, *, timeout: float | None = None
    ) -> int:
        """Writes a new last page in a carried book, or replaces one. Returns its number, from 0."""
        return await self._do(WritePage(book, text, page), timeout)

    async def delete_page(self, book: Thing, page: int, *, timeout: float | None = None) -> None:
        """Tears a page out of a carried book. Pages are numbered from 0."""
        await self._do(DeletePage(book, page), timeout)

    async def inscribe(self, item: Thing, text: str, *, timeout: float | None = None) -> None:
        """Writes on a carried item. Empty text removes the character's own inscription."""
        await self._do(Inscribe(item, text), timeout)
