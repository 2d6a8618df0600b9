"""Follows which container is open."""

from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.events.entities import Removed
from portalspace.actors.features.containers.events import ContainerClosed, ContainerOpened
from portalspace.net import messages as m

reads = on_route("inventory")


@reads(m.ViewContents)
def _contents_listed(tracker: Tracker, message: m.ViewContents) -> None:
    """A pack is listed too as it changes hands, when it may seem to have no holder."""
    guid, listed = message.container_guid, tuple(item.guid for item in message.items)
    container = tracker.world.entities.get(guid)
    if container and container.position:
        if tracker.state.open_container != guid:
            _close(tracker)
        tracker.update(open_container=guid)
        tracker.tell(ContainerOpened(guid, listed))


@reads(m.CloseGroundContainer)
def _container_closed(tracker: Tracker, message: m.CloseGroundContainer) -> None:
    if message.container_guid == tracker.state.open_container:
        _close(tracker)


@reads(Removed)
def _removed(tracker: Tracker, event: Removed) -> None:
    if event.entity.guid == tracker.state.open_container:
        _close(tracker)


def _close(tracker: Tracker) -> None:
    if tracker.state.open_container is not None:
        tracker.tell(ContainerClosed(tracker.state.open_container))
        tracker.update(open_container=None)
