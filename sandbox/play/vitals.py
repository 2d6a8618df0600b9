"""A player's health, stamina and mana, which come back by themselves."""

from portalspace.net import messages as m
from portalspace.net.names import Vital
from portalspace.sandbox.model.things import VITALS, Creature, Player
from portalspace.sandbox.schedule import Routine

_HEARTBEAT = 5.0
_RECOVERY = {Vital.HEALTH: 3, Vital.STAMINA: 8, Vital.MANA: 5}


def change(player: Player, vital: Vital, amount: int) -> int:
    """Returns how much it really changed. Nothing changes for the dead."""
    if not player.health:
        return 0
    before = player.current(vital)
    after = min(max(before + amount, 0), player.maximum(vital))
    if after != before:
        assign(player, vital, after)
    return after - before


def assign(player: Player, vital: Vital, value: int) -> None:
    setattr(player, vital.name.lower(), value)
    count = player.count_change("vital", vital)
    player.send(m.PrivateUpdateAttribute2ndLevel(seq=count, key=vital, value=value))
    if vital is Vital.HEALTH:
        show_health(player)
    recover(player)


def health_of(creature: Creature) -> m.UpdateHealth:
    return m.UpdateHealth(creature.guid, creature.health / creature.max_health)


def show_health(creature: Creature) -> None:
    """Tell those who have selected it."""
    for player in creature.audience():
        if player.visit.selected == creature.guid:
            player.send(health_of(creature))


def recover(player: Player) -> None:
    if not player.visit.recovery.running:
        player.visit.recovery = player.tasks.start(_recovery(player))


def _recovery(player: Player) -> Routine:
    while any(player.current(vital) < player.maximum(vital) for vital in VITALS):
        yield _HEARTBEAT
        for vital, amount in _RECOVERY.items():
            change(player, vital, amount)
