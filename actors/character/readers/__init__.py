"""What each route's messages mean for the character. Importing a module registers its readers."""

from portalspace.actors.character.readers import (
    chat,
    combat,
    items,
    magic,
    objects,
    sheet,
    social,
    trade,
)

__all__ = ["chat", "combat", "items", "magic", "objects", "sheet", "social", "trade"]
