"""Where motions are played. The game plays them on a motion table, from its DAT files."""

from typing import Protocol

from portalspace.world.motion.stride import Rates


class MotionSink(Protocol):
    """Each call returns the seconds of link animation that it adds to those still playing."""

    def start(self, command: int, speed: float) -> float: ...

    def stop(self, command: int) -> float: ...

    def stop_all(self) -> float: ...

    def rates(self) -> Rates | None:
        """How fast what is playing moves the body. None stands for the nominal speeds."""


class _Unanimated:
    def start(self, command: int, speed: float) -> float:
        return 0.0

    def stop(self, command: int) -> float:
        return 0.0

    def stop_all(self) -> float:
        return 0.0

    def rates(self) -> None:
        return None


UNANIMATED: MotionSink = _Unanimated()
