"""A fellowship as it stands."""

from portalspace.actors.character.mappings import ByNumber
from portalspace.actors.values import Value
from portalspace.classes import frozen
from portalspace.net import messages as m


@frozen
class Fellowship(Value):
    """`members` is by GUID, and includes the character."""

    name: str
    leader_guid: int
    members: ByNumber[m.Fellow]
    shares_experience: bool
    open: bool
