"""Allegiances. Nobody here has one."""

from portalspace.net import messages as m
from portalspace.sandbox.model.things import Player
from portalspace.sandbox.play.handlers import handles


@handles(m.AllegianceUpdateRequest)
def _no_allegiance(player: Player, request: m.AllegianceUpdateRequest) -> None:
    player.send(m.AllegianceUpdate(), m.AllegianceUpdateDone())
