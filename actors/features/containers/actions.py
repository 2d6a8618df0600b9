"""Opening, emptying and closing chests and corpses."""

import attrs

from portalspace.actors.character.procedure import Context, Steps
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.containers.events import ContainerOpened
from portalspace.actors.features.hands import HandAction, activate
from portalspace.actors.features.inventory import possessions
from portalspace.actors.features.inventory.actions import put
from portalspace.net import messages as m
from portalspace.world.motion.orders import Target


def _open(me: Context, container: Entity) -> Steps[None]:
    """Using a container that is open would close it."""
    guid = container.guid
    if container.kind not in (Kind.CONTAINER, Kind.CORPSE):
        raise ActionRefused(f"{container.name} is no container.")
    if me.state.open_container == guid or possessions.is_carried(me.world, container):
        return
    yield from activate(me, container, m.UseItem(guid))
    if not (yield from me.expect(lambda: me.state.open_container == guid)):
        raise ActionRefused(f"{container.name} did not open.")
    listed = me.heard(ContainerOpened)[-1].item_guids

    def all_seen() -> bool:
        return {item.guid for item in possessions.contents(me.world, guid)}.issuperset(listed)

    yield from me.expect(all_seen)


def _close(me: Context) -> Steps[None]:
    if (guid := me.state.open_container) is not None:
        message = m.NoLongerViewingContents(guid)
        yield from me.exchange(message, lambda: me.state.open_container != guid)


@attrs.frozen
class Open(HandAction):
    container: Target

    def do(self, me: Context) -> Steps[list[Entity]]:
        yield from _open(me, me.entity(self.container))
        return possessions.contents(me.world, self.container.guid)


@attrs.frozen
class Close(HandAction):
    def do(self, me: Context) -> Steps[None]:
        yield from _close(me)


@attrs.frozen
class Loot(HandAction):
    """Takes those of `items` that are still in the container, and closes it."""

    container: Target
    items: tuple[int, ...]

    def do(self, me: Context) -> Steps[list[Entity]]:
        container = me.entity(self.container)
        yield from _open(me, container)
        taken = []
        try:
            for guid in self.items:
                item = me.world.entities.get(guid)
                if item is not None and item.container_guid == container.guid:
                    me.allow(self.deadline)
                    taken.append((yield from put(me, item)))
        except ActionRefused:
            yield from _close(me)
            raise
        me.release(container)  # An emptied corpse goes as it is closed.
        yield from _close(me)
        return taken
