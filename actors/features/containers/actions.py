"""Opening, emptying and closing chests and corpses, and who may loot whose corpse."""

from typing import Any

import attrs

from portalspace.actors.character.arguments import check_type, to_guids, to_target
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.entity import Entity, Kind
from portalspace.actors.errors import ActionRefused, PartlyDone
from portalspace.actors.features.chat.state import plain_name
from portalspace.actors.features.containers.events import ContainerOpened
from portalspace.actors.features.hands import HandAction
from portalspace.actors.features.inventory.actions import put
from portalspace.actors.features.inventory.possessions import contents, is_carried
from portalspace.actors.features.reaching import activate
from portalspace.actors.features.reasons import check_reply
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.world.flags import to_flag
from portalspace.world.motion.orders import Target

_CHOOSING_TIME = 2.0


def _open(me: Context, container: Entity) -> Waits[None]:
    """Using a container that is open would close it."""
    guid = container.guid
    if container.kind not in (Kind.CONTAINER, Kind.CORPSE):
        raise ActionRefused(f"{container.name} is no container.")
    if me.state.open_container == guid or is_carried(me.world, container):
        return

    def openings() -> list[ContainerOpened]:
        return [each for each in me.heard(ContainerOpened) if each.guid == guid]

    def all_seen() -> bool:
        return {item.guid for item in contents(me.world, guid)} >= set(openings()[-1].item_guids)

    yield from activate(me, container, m.UseItem(guid))
    if not (yield from me.expect(openings)):
        raise ActionRefused(f"{container.name} did not open.")
    yield from me.expect(all_seen)


def _close(me: Context) -> Waits[None]:
    if (guid := me.state.open_container) is not None:
        message = m.NoLongerViewingContents(guid)
        yield from me.exchange(message, lambda: me.state.open_container != guid)


@frozen
class Open(HandAction[list[Entity]]):
    """With `to_loot`, it keeps its turn for two seconds, for a `Loot` of the same container."""

    container: Target = attrs.field(converter=to_target)
    to_loot: bool = attrs.field(default=False, converter=to_flag)

    def do(self, me: Context) -> Waits[list[Entity]]:
        yield from _open(me, me.entity(self.container))
        found = contents(me.world, self.container.guid)
        if self.to_loot:
            yield from me.keep_turn(found, _CHOOSING_TIME)
        return found


@frozen
class Close(HandAction[None]):
    def do(self, me: Context) -> Waits[None]:
        yield from _close(me)


@frozen
class Loot(HandAction[list[Entity]]):
    """Takes those of `items` that are still in the container, and closes it."""

    container: Target = attrs.field(converter=to_target)
    items: tuple[int, ...] = attrs.field(converter=to_guids)

    def continues(self, earlier: Procedure[Any]) -> bool:
        return isinstance(earlier, Open) and earlier.container.guid == self.container.guid

    def do(self, me: Context) -> Waits[list[Entity]]:
        container = me.entity(self.container)
        with me.preparing():
            yield from _open(me, container)
        taken: list[Entity] = []
        try:
            for guid in self.items:
                item = me.world.entities.get(guid)
                if item is not None and item.container_guid == container.guid:
                    me.allow(self.deadline)
                    me.partial = taken = [*taken, (yield from put(me, item))]
        except ActionRefused as error:
            yield from _close(me)
            if not taken:
                raise
            names = ", ".join(item.name for item in taken)
            raise PartlyDone(f"{error} Taken before that: {names}.", error.code) from None
        me.result = lambda: taken  # An emptied corpse goes as it is closed.
        yield from _close(me)
        return taken


@frozen
class Permit(Procedure[None]):
    name: str = attrs.field(validator=check_type)
    allowed: bool = attrs.field(default=True, converter=to_flag)

    def run(self, me: Context) -> Waits[None]:
        if self.allowed:
            yield from me.ask(m.AddPlayerPermission(plain_name(self.name)))
            check_reply(me, "You have given permission", " already has permission")
        else:
            yield from me.ask(m.RemovePlayerPermission(plain_name(self.name)))
            check_reply(me, " has been revoked", " doesn't have permission")


@frozen
class ListConsents(Procedure[list[str]]):
    def run(self, me: Context) -> Waits[list[str]]:
        yield from me.ask(m.DisplayPlayerConsentList())
        check_reply(me, " to loot ")
        return [name for line in me.replies(m.SystemChat) for name in line.text.splitlines()[1:]]


@frozen
class RemoveConsent(Procedure[None]):
    """Without a `name`, all of them."""

    name: str | None = attrs.field(
        default=None, validator=attrs.validators.optional(attrs.validators.instance_of(str))
    )

    def run(self, me: Context) -> Waits[None]:
        if self.name is None:
            yield from me.ask(m.ClearPlayerConsentList())
            check_reply(me, "You have cleared", "You do not have permission")
        else:
            yield from me.ask(m.RemoveFromPlayerConsentList(plain_name(self.name)))
            check_reply(me, "You have removed", "You don't have permission")
