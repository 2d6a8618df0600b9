"""The game: one module for each kind of thing that a player does.

Importing a module registers its handlers. Each sends what ACE's handler sends, in the same order.
"""

from portalspace.sandbox.play import (  # noqa: F401
    allegiance,
    appraisal,
    books,
    chat,
    combat,
    commands,
    containers,
    fellowship,
    friends,
    housing,
    magic,
    movement,
    options,
    presence,
    sheet,
    squelches,
    trade,
    travel,
    using,
    vendors,
)
from portalspace.sandbox.play.crafting import mana, salvage  # noqa: F401
from portalspace.sandbox.play.handlers import perform
from portalspace.sandbox.play.inventory import giving, items, stacks, wielding  # noqa: F401

__all__ = ["perform"]
