"""What a player types after an @."""

from collections.abc import Callable

from portalspace.net import messages as m
from portalspace.net.names import ChatType
from portalspace.sandbox.model import land
from portalspace.sandbox.model.catalogue import PLACES
from portalspace.sandbox.model.ground import ahead_of, grounded
from portalspace.sandbox.model.things import VITALS, Player
from portalspace.sandbox.play import chat, creatures, harm, travel, vitals
from portalspace.sandbox.play.handlers import handles
from portalspace.world.position import InvalidPosition, Position

_CREATED_THINGS_LAST = 600.0
_FOR_EVERYONE = ("acehelp", "loc", "pop", "die")


@handles(m.Talk)
def _talk(player: Player, request: m.Talk) -> None:
    if not request.text.startswith("@"):
        chat.speak(player, request.text)
        return
    name, _, argument = request.text[1:].strip().partition(" ")
    if name.lower() not in _COMMANDS:
        player.inform(f"Unknown command: {name}", ChatType.HELP)
    # ACE says nothing to an account that may not use a command.
    elif _may_use(player, name.lower()):
        _COMMANDS[name.lower()][0](player, argument.strip())


def _may_use(player: Player, name: str) -> bool:
    return player.realm.settings.admin_commands or name in _FOR_EVERYONE


def _help(player: Player, argument: str) -> None:
    lines = [
        f"@{name} - {usage}"
        for name, (_, usage) in _COMMANDS.items()
        if _may_use(player, name) and argument.lower() in ("", name)
    ]
    player.inform("\n".join(lines) or f"Unknown command: {argument}")


def _locate(player: Player, argument: str) -> None:
    player.inform(f"Your location is: {player.position.loc}")


def _count(player: Player, argument: str) -> None:
    player.inform(f"Players in the world: {len(player.realm.online):,}")


def _teleport(player: Player, argument: str) -> None:
    try:
        position = Position.parse(argument)
    except InvalidPosition as error:
        player.inform(f"@teleloc cannot go there: {str(error)[:200]}")
    else:
        ground = grounded(player.realm.geometry, position)
        travel.teleport(player, max(position, ground, key=lambda place: place.origin.z))


def _visit(player: Player, argument: str) -> None:
    if place := PLACES.get(argument.lower()):
        travel.teleport(player, place)
    else:
        player.inform(f"The places are {', '.join(PLACES)}.")


def _reincarnate(player: Player, argument: str) -> None:
    named = (t for t in player.visit.known.values() if t.name.lower() == argument.lower())
    if thing := min(named, key=player.gap_to, default=None) if argument else player:
        creatures.reincarnate(thing, newer=True)
        player.inform(f"{thing.name} is reborn.")
    else:
        player.inform(f"There is no {argument} in sight.")


def _create(player: Player, argument: str) -> None:
    if template := player.realm.templates.get(argument.lower()):
        realm = player.realm
        thing = creatures.spawn(realm, template, ahead_of(realm.geometry, player.position, 3.0))
        thing.tasks.after(_CREATED_THINGS_LAST, land.remove, thing)
    else:
        player.inform(f"There is no such thing as {argument}.")


def _heal(player: Player, argument: str) -> None:
    for vital in VITALS:
        vitals.change(player, vital, player.maximum(vital))


def _die(player: Player, argument: str) -> None:
    harm.wound(player, player.health, player)


_COMMANDS: dict[str, tuple[Callable[[Player, str], None], str]] = {
    "acehelp": (_help, "lists the commands"),
    "loc": (_locate, "says where you are"),
    "pop": (_count, "counts the players"),
    "teleloc": (_teleport, "teleports you to a location or to map coordinates"),
    "telepoi": (_visit, f"teleports you to one of {', '.join(PLACES)}"),
    "reincarnate": (_reincarnate, "replaces you, or the named thing, with a newer instance"),
    "create": (_create, "makes the named thing in front of you, for ten minutes"),
    "heal": (_heal, "restores your vitals"),
    "die": (_die, "kills you"),
}
