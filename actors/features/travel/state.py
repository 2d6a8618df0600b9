"""The weather and the hour."""

from portalspace.actors.values import Value
from portalspace.classes import frozen

_SECONDS_A_DAY = 7620.0
# The server's clock starts this long before Midsong, which is noon.
_FIRST_NOON = 210.0
_HOURS = [
    "Darktide",
    "Foredawn",
    "Dawnsong",
    "Morntide",
    "Midsong",
    "Warmtide",
    "Evensong",
    "Gloaming",
]


@frozen
class Environment(Value):
    """`fog` is "clear" or a fog such as "red fog".

    `time_of_day` runs from 0 at midnight to 1, in a day of 127 minutes. Like what follows from it,
    it is None until the server has sent its clock.
    """

    fog: str = "clear"
    time_of_day: float | None = None

    @classmethod
    def at(cls, server_time: float | None, fog: str) -> "Environment":
        if server_time is None:
            return cls(fog)
        return cls(fog, ((server_time - _FIRST_NOON) / _SECONDS_A_DAY + 0.5) % 1)

    @property
    def hour(self) -> str | None:
        """One of the game's sixteen, such as "Midsong" or "Midsong-and-Half"."""
        if self.time_of_day is None:
            return None
        hour, is_half = divmod(int(self.time_of_day * 16) % 16, 2)
        return _HOURS[hour] + "-and-Half" * is_half

    @property
    def is_day(self) -> bool | None:
        """True from Dawnsong until Evensong."""
        return None if self.time_of_day is None else 0.25 <= self.time_of_day < 0.75
