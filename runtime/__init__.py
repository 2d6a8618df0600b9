"""Actors, mailboxes, timers, dispatchers and schedule search. Knows no game."""

from portalspace.runtime.actor import Actor, handles
from portalspace.runtime.address import Address, Failed
from portalspace.runtime.authority import Authority, Rejected, Stale, Versioned
from portalspace.runtime.dispatcher import Dispatcher
from portalspace.runtime.manual import ManualDispatcher
from portalspace.runtime.timers import Alarm, Timer

__all__ = [
    "Actor",
    "Address",
    "Alarm",
    "Authority",
    "Dispatcher",
    "Failed",
    "ManualDispatcher",
    "Rejected",
    "Stale",
    "Timer",
    "Versioned",
    "handles",
]
