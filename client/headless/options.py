"""What the command line asks of every session."""

import math

import attrs

from portalspace.api.stopping import GRACE

LOGIN_TIMEOUT = 20.0
"""Time for seven handshakes. A link that loses a fifth of its datagrams spoils one in three."""


@attrs.frozen(kw_only=True)
class RunOptions:
    duration: float = math.inf
    login_timeout: float = LOGIN_TIMEOUT
    heartbeat: bool = False
    grace: float = GRACE
    restart: bool = False
    reload: bool = False
