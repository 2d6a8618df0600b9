"""The base of all events, and the outcome of an action."""

import attrs

from portalspace.actors.errors import Error


@attrs.frozen
class Event:
    """Something that happened."""


@attrs.frozen
class Outcome(Event):
    """How a host's action ended. Only that host gets it, after the events that led to it."""

    request: int
    result: object = None
    error: Error | None = None
