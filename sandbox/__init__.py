"""A practice server that speaks the real protocol, with no sockets and no clock of its own."""

from portalspace.sandbox.model.catalogue import ACADEMY
from portalspace.sandbox.model.templates import Reply
from portalspace.sandbox.model.things import Trespass
from portalspace.sandbox.scripting import Item, Sandbox
from portalspace.sandbox.server import Outgoing
from portalspace.sandbox.settings import Settings
from portalspace.sandbox.worlds.terrain import GEOMETRY, spot

__all__ = [
    "ACADEMY",
    "GEOMETRY",
    "Item",
    "Outgoing",
    "Reply",
    "Sandbox",
    "Settings",
    "Trespass",
    "spot",
]
