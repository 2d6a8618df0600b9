"""Follows changes in the surroundings."""

from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.features.travel.events import EnvironmentChanged
from portalspace.net import messages as m

reads = on_route("entities")

_FOGS = ("clear", "red fog", "blue fog", "white fog", "green fog", "black fog", "black fog")


@reads(m.AdminEnvirons)
def _environment_changed(tracker: Tracker, message: m.AdminEnvirons) -> None:
    effect = _FOGS[message.change] if message.change < len(_FOGS) else "sound"
    if effect != "sound":
        tracker.update(fog=effect)
    tracker.tell(EnvironmentChanged(effect, message.change))
