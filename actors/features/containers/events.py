"""Containers opening and closing."""

import attrs

from portalspace.actors.events.base import Event


@attrs.frozen
class ContainerOpened(Event):
    """The objects that `item_guids` names may be spawned a moment later."""

    guid: int
    item_guids: tuple[int, ...]


@attrs.frozen
class ContainerClosed(Event):
    """The open container was closed, or is gone."""

    guid: int
