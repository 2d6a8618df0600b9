"""Actors, mailboxes, timers, dispatchers and schedule search. Knows no game."""

import importlib
from typing import TYPE_CHECKING

from portalspace.runtime.actor import Actor, handles
from portalspace.runtime.address import Address, Failed, MailboxFull
from portalspace.runtime.authority import Authority, Rejected, Stale, Versioned
from portalspace.runtime.dispatcher import Dispatcher
from portalspace.runtime.manual import ManualDispatcher
from portalspace.runtime.timers import Alarm, Timer

if TYPE_CHECKING:
    from portalspace.runtime.simulated import SimulatedDispatcher
    from portalspace.runtime.threads import ThreadDispatcher
    from portalspace.runtime.trace import Delivery, Trace
    from portalspace.runtime.trio_dispatcher import TrioDispatcher
else:
    _LAZY = {
        "Delivery": "trace",
        "SimulatedDispatcher": "simulated",
        "ThreadDispatcher": "threads",
        "Trace": "trace",
        "TrioDispatcher": "trio_dispatcher",
    }

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_LAZY[name]}"), name)


__all__ = [
    "Actor",
    "Address",
    "Alarm",
    "Authority",
    "Delivery",
    "Dispatcher",
    "Failed",
    "MailboxFull",
    "ManualDispatcher",
    "Rejected",
    "SimulatedDispatcher",
    "Stale",
    "ThreadDispatcher",
    "Timer",
    "Trace",
    "TrioDispatcher",
    "Versioned",
    "handles",
]
