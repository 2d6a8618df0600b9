"""Tests a bot against the sandbox on virtual time, under many seeds and faults."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from portalspace.testing.simulation import Simulation, run_bot, simulated
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from portalspace.testing import simulation

        return getattr(simulation, name)


__all__ = ["Simulation", "run_bot", "simulated"]
