"""Reading and writing. ACE does not say when it has written nothing, so all is read back."""

import attrs

from portalspace.actors.character.arguments import check_ascii, to_target
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.entity import Entity
from portalspace.actors.errors import ActionError, ActionRefused
from portalspace.actors.features.appraisal.actions import appraise
from portalspace.actors.features.books.state import Book, Page
from portalspace.actors.features.hands import HandAction, carried
from portalspace.actors.features.inventory.possessions import is_carried
from portalspace.actors.features.reaching import activate
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.net.names import ObjectFlag
from portalspace.world.motion.orders import Target

_PAGE_NUMBER = attrs.validators.and_(attrs.validators.instance_of(int), attrs.validators.ge(0))


def _read(me: Context, book: Entity) -> Waits[Book]:
    if not book.description.flags & ObjectFlag.BOOK:
        raise ActionRefused(f"{book.name} is no book.")

    def listings() -> list[m.BookDataResponse]:
        return [each for each in me.heard(m.BookDataResponse) if each.guid == book.guid]

    if is_carried(me.world, book):
        yield from me.ask(m.BookData(book.guid))
    else:
        yield from activate(me, book, m.UseItem(book.guid))
    if not (yield from me.expect(listings)):
        raise ActionRefused(f"{book.name} did not open.")

    listing, pages = listings()[0], []
    for index, page in enumerate(listing.pages):
        text = page.text if page.text is not None else (yield from _page_text(me, book, index))
        pages.append(Page(text, page.author))
    sizes = listing.max_pages, listing.max_page_length
    return Book(book.guid, tuple(pages), *sizes, listing.inscription, listing.scribe)


def _page_text(me: Context, book: Entity, index: int) -> Waits[str | None]:
    me.allow(HandAction.deadline)
    yield from me.ask(m.BookPageData(book.guid, index))
    return next((each.page.text for each in me.replies(m.BookPageDataResponse)), None)


@frozen
class ReadBook(HandAction[Book]):
    book: Target = attrs.field(converter=to_target)

    def do(self, me: Context) -> Waits[Book]:
        return (yield from _read(me, me.entity(self.book)))


@frozen
class WritePage(HandAction[int]):
    """Without a `page`, it adds one at the end."""

    book: Target = attrs.field(converter=to_target)
    text: str = attrs.field(validator=check_ascii)
    page: int | None = attrs.field(default=None, validator=attrs.validators.optional(_PAGE_NUMBER))

    def do(self, me: Context) -> Waits[int]:
        book, index = carried(me, self.book), self.page
        with me.preparing():
            before = yield from _read(me, book)
        if len(self.text) > before.max_page_length:
            raise ActionRefused(f"A page of {book.name} holds {before.max_page_length} characters.")
        if index is None:
            yield from me.ask(m.BookAddPage(book.guid))
            added = [each.index for each in me.replies(m.BookAddPageResponse) if each.success]
            if not added:
                raise ActionRefused(f"{book.name} is full.")
            index = added[0]
        elif index >= len(before.pages):
            raise ActionRefused(f"{book.name} has no page {index}.")
        with me.tidying():  # A page that was added is not left blank.
            yield from me.ask(m.BookModifyPage(book.guid, index, self.text))
        try:
            after = yield from _read(me, book)
        except ActionRefused as error:
            raise ActionError(f"The page could not be read back: {error}") from None
        if [page.text for page in after.pages[index : index + 1]] != [self.text]:
            raise ActionRefused(f"Page {index} of {book.name} is another author's.")
        return index


@frozen
class DeletePage(HandAction[None]):
    book: Target = attrs.field(converter=to_target)
    page: int = attrs.field(validator=_PAGE_NUMBER)

    def do(self, me: Context) -> Waits[None]:
        book = carried(me, self.book)
        yield from me.ask(m.BookDeletePage(book.guid, self.page))
        if not any(each.success for each in me.replies(m.BookDeletePageResponse)):
            raise ActionRefused(f"{book.name} has no page {self.page} by this character.")


@frozen
class Inscribe(HandAction[None]):
    item: Target = attrs.field(converter=to_target)
    text: str = attrs.field(validator=check_ascii)

    def do(self, me: Context) -> Waits[None]:
        item = carried(me, self.item)
        if not item.description.flags & ObjectFlag.INSCRIBABLE:
            raise ActionRefused(f"{item.name} cannot be inscribed.")
        yield from me.ask(m.SetInscription(item.guid, self.text))
        try:
            appraisal = yield from appraise(me, item)
        except ActionRefused as error:
            raise ActionError(f"The inscription could not be read back: {error}") from None
        if appraisal.properties.get("inscription", "") != self.text:
            scribe = appraisal.properties.get("scribe_name", "its scribe")
            raise ActionRefused(f"Only {scribe} can change the inscription on {item.name}.")
