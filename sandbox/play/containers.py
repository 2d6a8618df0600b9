"""Chests and corpses, which one player at a time has open, and who may loot whose corpse."""

from portalspace.net import messages as m
from portalspace.net.names import CharacterOption, PropertyBool
from portalspace.sandbox.model import descriptions
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import Player, Thing
from portalspace.sandbox.play.handlers import Refused, handles

_CONSENT_TIME = 3600.0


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
    if claim is None or player.realm.now >= claim.ends:
        return True
    owner = claim.victim
    if isinstance(owner, Player) and owner in _consents(player) and player not in claim.guests:
        del _consents(player)[owner]  # A permission is good for one corpse.
        claim.guests.append(player)
    return player in (claim.victim, claim.killer, *claim.guests)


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


def _consents(player: Player) -> dict[Player, float]:
    visit, now = player.visit, player.realm.now
    visit.consents = {owner: ends for owner, ends in visit.consents.items() if ends > now}
    return visit.consents


@handles(m.AddPlayerPermission)
def _permit(player: Player, request: m.AddPlayerPermission) -> None:
    other = player.realm.online.get(request.name.lower())
    if other is None:
        player.inform(f"{request.name} is not online.")
    elif other is player:
        player.inform("Your corpse is yours already.")
    elif not other.has_option(CharacterOption.ACCEPT_CORPSE_LOOTING_PERMISSIONS):
        player.inform(f"{other.name} is not accepting permissions.")
    elif player in _consents(other):
        player.inform(f"{other.name} already has permission.")
    else:
        _consents(other)[player] = player.realm.now + _CONSENT_TIME
        other.inform(f"{player.name} lets you loot one corpse.")
        player.inform(f"You have given permission to {other.name}, for an hour.")


@handles(m.RemovePlayerPermission)
def _revoke(player: Player, request: m.RemovePlayerPermission) -> None:
    other = player.realm.online.get(request.name.lower())
    if other and _consents(other).pop(player, None):
        other.inform(f"{player.name} no longer lets you loot a corpse.")
        player.inform(f"The permission of {other.name} has been revoked.")
    elif other:
        player.inform(f"{other.name} doesn't have permission.")


@handles(m.DisplayPlayerConsentList)
def _list_consents(player: Player, request: m.DisplayPlayerConsentList) -> None:
    names = [owner.name for owner in _consents(player)]
    player.inform("\n".join([f"You are free to loot {len(names)} of others' corpses.", *names]))


@handles(m.RemoveFromPlayerConsentList)
def _remove_consent(player: Player, request: m.RemoveFromPlayerConsentList) -> None:
    owner = player.realm.characters.get(request.name.lower())
    if owner is None:
        player.inform(f"{request.name} is not online.")
    elif _consents(player).pop(owner, None):
        player.inform(f"You have removed the consent of {owner.name}.")
    else:
        player.inform(f"You don't have permission from {owner.name}.")


@handles(m.ClearPlayerConsentList)
def _clear_consents(player: Player, request: m.ClearPlayerConsentList) -> None:
    _consents(player).clear()
    player.inform("You have cleared the list.")
