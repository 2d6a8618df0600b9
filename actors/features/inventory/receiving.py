"""Waiting for the items that a request has put in the packs."""

from collections.abc import Collection

from portalspace.actors.character.context import Context, Waits
from portalspace.actors.entity import Entity
from portalspace.actors.features.inventory.events import GiftReceived, ItemReceived


def received(me: Context, guids: Collection[int]) -> Waits[list[Entity]]:
    """The objects follow the news that they were packed. A gift that came meanwhile is left out."""

    def items() -> list[Entity]:
        return [event.item for event in me.heard(ItemReceived) if event.item.guid in guids]

    yield from me.expect(lambda: len(items()) >= len(guids))
    gifts = {gift.item.guid for gift in me.heard(GiftReceived)}
    return [item for item in items() if item.guid not in gifts]
