"""A secure trade as it stands."""

import attrs

from portalspace.actors.values import Value


@attrs.frozen
class Trade(Value):
    """`mine` and `theirs` hold the GUIDs on offer. Any new offer withdraws both acceptances."""

    partner_guid: int
    mine: tuple[int, ...] = ()
    theirs: tuple[int, ...] = ()
    accepted: bool = False
    partner_accepted: bool = False
