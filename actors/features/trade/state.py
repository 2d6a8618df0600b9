"""A secure trade as it stands."""

from portalspace.actors.values import Value
from portalspace.classes import frozen


@frozen
class Trade(Value):
    """`mine` and `theirs` hold the GUIDs on offer. Any new offer withdraws both acceptances."""

    partner_guid: int
    mine: tuple[int, ...] = ()
    theirs: tuple[int, ...] = ()
    accepted: bool = False
    partner_accepted: bool = False
