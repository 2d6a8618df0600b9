"""Another player, who need not be in view."""

import attrs

from portalspace.actors.values import Value


@attrs.frozen
class Person(Value):
    guid: int
    name: str
    online: bool
