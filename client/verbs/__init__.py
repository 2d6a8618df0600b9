"""What a bot can read and do, by area."""

from portalspace.verbs.moving import Moving
from portalspace.verbs.reading import Reading
from portalspace.verbs.talking import Talking

__all__ = ["Verbs"]


class Verbs(Reading, Moving, Talking):
    """Any action may also raise ActionTimedOut or NotInWorld, and cancelling it stops it."""
