"""What a bot can read and do, by area."""

from portalspace.verbs.dealing import Dealing
from portalspace.verbs.fighting import Fighting
from portalspace.verbs.finding import Finding
from portalspace.verbs.handling import Handling
from portalspace.verbs.moving import Moving
from portalspace.verbs.talking import Talking
from portalspace.verbs.using import Using

__all__ = ["Verbs"]


class Verbs(Finding, Moving, Talking, Using, Handling, Dealing, Fighting):
    """Any action may also raise ActionTimedOut or NotInWorld, and cancelling it stops it."""
