"""What a client's worker reads from."""

import attrs

from portalspace.classes import frozen
from portalspace.world.geometry import Geometry


@frozen
class GameData:
    """The `source` of every `Work` that a client's actors ask for.

    Two are equal if they hold the very same objects, and their clients then share results.
    """

    geometry: Geometry = attrs.field(eq=id)
