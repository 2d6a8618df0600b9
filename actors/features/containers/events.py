"""Containers opening and closing."""

from portalspace.actors.events.base import Event
from portalspace.classes import frozen


@frozen
class ContainerOpened(Event):
    """The objects that `item_guids` names may be spawned a moment later."""

    guid: int
    item_guids: tuple[int, ...]


@frozen
class ContainerClosed(Event):
    """The open container was closed, or is gone."""

    guid: int
