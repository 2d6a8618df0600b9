"""What may happen next in a run, and how a schedule names it."""

import math
from collections.abc import Sequence
from typing import Protocol

from portalspace.runtime.simulated import Key
from portalspace.runtime.trace import type_name

Entry = tuple[str, str, str, str]
"""A step as a schedule holds it: kind, sender, receiver and the message's type."""

Footprint = frozenset[str] | None
"""The actors and shared names that a step used. `None` is everything, as when time passes."""

DELAY_KINDS = ("delay", "timeout")
"""The moves that let a timer or a timeout overtake work which is still under way."""

FAULT_KINDS = ("fault", *DELAY_KINDS)
"""The moves that need never be made."""


class Move(Protocol):
    @property
    def kind(self) -> str: ...

    @property
    def key(self) -> Key:
        """Names this move in any run of the same actors."""

    @property
    def message(self) -> object: ...

    @property
    def cause(self) -> int:
        """The turn that made this move possible, or -1."""

    @property
    def age(self) -> tuple[float, int]:
        """Sorts messages before timers, and each oldest first."""


class Label(str):
    """As a move's `message`, it is already the name that a schedule should hold."""


class Pause:
    """The only move besides faults when all is quiet: `WAIT` for the next timer, or `END`."""

    KINDS = ("wait", "end")
    message = None
    cause = -1
    age = (math.inf, 0)

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.key: Key = (kind, "", "")

    def __repr__(self) -> str:
        return f"<{in_words(entry_of(self))}>"


WAIT, END = map(Pause, Pause.KINDS)


def entry_of(move: Move) -> Entry:
    message = move.message
    if message is None or type(message) is Label:
        return (*move.key, str(message or ""))
    return (*move.key, type_name(message))


def oldest(ready: Sequence[Move]) -> Move:
    """What a production dispatcher would do."""
    return ready[0] if len(ready) == 1 else min(ready, key=lambda move: move.age)


def in_words(entry: Entry) -> str:
    kind, sender, receiver, message = entry
    return {
        "message": f"{message} from {sender} to {receiver}",
        "timer": f"{receiver}'s timer {message}",
        "fault": f"the fault {sender}",
        "delay": f"a delay until the timer {sender}",
        "task": f"{receiver} takes {message}" if message else f"{receiver} runs on",
        "timeout": f"an early timeout of {receiver}",
        "wait": "a wait for the next timer",
        "end": "the end",
    }.get(kind, f"a step of the unknown kind {kind}")
