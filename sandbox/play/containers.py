"""Chests and corpses, which one player at a time has open."""

from portalspace.net import messages as m
from portalspace.net.names import PropertyBool
from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Player, Thing
from portalspace.sandbox.play.handlers import Refused, handles


def toggle(player: Player, container: Thing) -> None:
    if container.viewer is player:
        close(player)
        return
    if container.locked:
        raise Refused(f"The {container.name} is locked.")
    if not _may_open(player, container):
        raise Refused(f"You do not yet have the right to loot the {container.name}.")
    if container.viewer:
        raise Refused(f"Another player has the {container.name} open.")
    close(player)
    container.viewer, player.visit.container = player, container
    container.reset.cancel()
    player.send(descriptions.contents(container), *map(descriptions.create, container.contents))


def _may_open(player: Player, corpse: Thing) -> bool:
    claim = corpse.claim
    return claim is None or player in (claim.victim, claim.killer) or player.realm.now >= claim.ends


def close(player: Player) -> None:
    if container := player.visit.container:
        container.viewer, player.visit.container = None, None
        container.claim = None
        player.send(m.CloseGroundContainer(container.guid))
        if container.role is Role.CHEST:
            delay = player.realm.settings.respawn_time
            container.reset = container.tasks.after(delay, _restock, container)


def set_lock(chest: Thing, *, locked: bool) -> None:
    if chest.locked != locked:
        chest.locked, key = locked, PropertyBool.LOCKED
        count = chest.count_change("bool", key)
        chest.broadcast(
            m.PublicUpdatePropertyBool(seq=count, guid=chest.guid, key=key, value=locked)
        )


def _restock(chest: Thing) -> None:
    chest.realm.fill(chest, chest.template.holds)
    set_lock(chest, locked=chest.template.locked)


@handles(m.NoLongerViewingContents)
def _look_away(player: Player, request: m.NoLongerViewingContents) -> None:
    if player.visit.container and player.visit.container.guid == request.container_guid:
        close(player)
