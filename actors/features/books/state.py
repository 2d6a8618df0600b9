"""What is written in a book."""

from portalspace.actors.values import Value
from portalspace.classes import frozen


@frozen
class Page(Value):
    """`text` is None if the server lists a page without it, and will not send it."""

    text: str | None
    author: str


@frozen
class Book(Value):
    guid: int
    pages: tuple[Page, ...]
    max_pages: int
    max_page_length: int
    inscription: str
    scribe: str
