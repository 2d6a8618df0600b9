"""Another player, who need not be in view."""

from portalspace.actors.values import Value
from portalspace.world.frozen import frozen


@frozen
class Person(Value):
    guid: int
    name: str
    online: bool
