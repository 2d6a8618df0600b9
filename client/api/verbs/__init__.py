"""What a bot can read and do, by area."""

from portalspace.api.verbs.dealing import Dealing
from portalspace.api.verbs.fighting import Fighting
from portalspace.api.verbs.finding import Finding
from portalspace.api.verbs.handling import Handling
from portalspace.api.verbs.moving import Moving
from portalspace.api.verbs.talking import Talking
from portalspace.api.verbs.using import Using

__all__ = ["Verbs"]


class Verbs(Finding, Moving, Talking, Using, Handling, Dealing, Fighting):
    """Any action may also raise ActionTimedOut or NotInWorld, and cancelling it stops it."""
