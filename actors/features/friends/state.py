"""Another player, who need not be in view."""

from portalspace.actors.values import Value
from portalspace.classes import frozen


@frozen
class Person(Value):
    guid: int
    name: str
    online: bool
