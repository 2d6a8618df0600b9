"""Changes in the surroundings."""

import attrs

from portalspace.actors.events.base import Event


@attrs.frozen
class EnvironmentChanged(Event):
    """`effect` is "clear", a fog such as "red fog", or "sound" for one that is heard everywhere."""

    effect: str
    code: int
