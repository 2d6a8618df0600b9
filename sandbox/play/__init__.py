"""The game: one module for each kind of thing that a player does.

Importing a module registers its handlers. Each sends what ACE's handler sends, in the same order.
"""

from portalspace.sandbox.play import (  # noqa: F401
    appraisal,
    chat,
    combat,
    commands,
    fellowship,
    friends,
    giving,
    inventory,
    magic,
    movement,
    presence,
    stacks,
    trade,
    using,
)
from portalspace.sandbox.play.actions import perform

__all__ = ["perform"]
