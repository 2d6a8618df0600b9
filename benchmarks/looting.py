"""How long a large VTank profile takes to judge an item that no rule matches, in CPU time."""

import tempfile
import time
from pathlib import Path

from portalspace import Entity, Kind
from portalspace.kit import LootProfile
from portalspace.net.messages import WeenieDesc
from portalspace.world.vectors import Vec3

RULES = 1600

# Every rule is enabled, and the item passes each one's class, so that the rest is tried too.
_SHAPES = (
    "0;1;1\n0\n^Item {n}$\n1",
    "0;3;7;3\n0\n8\n0\n{n}000\n19",
    "0;2;7;12;5\n0\n8\n0\n{n}\n131\n0\n5.5\n167772169",
    "0;1;7;1\n0\n8\n0\n(Major|Epic) {n}\n1",
)


def measure(rounds: int) -> float:
    """The seconds that `explain` takes, in the best round of 20 items."""
    rules = (f"Rule {n}\n\n{_SHAPES[n % len(_SHAPES)].format(n=n + 1)}\n" for n in range(RULES))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.utl")
        path.write_text(f"UTL\n1\n{RULES}\n{''.join(rules)}")
        profile = LootProfile.load(path)

    def one_round() -> float:
        began = time.process_time()
        for n in range(20):
            description = WeenieDesc(name=f"Trinket {n}", item_type=128, value=5)
            item = Entity(n, 0, Kind.ITEM, description, None, None, Vec3(), 0, None, {})
            assert profile.explain(item).rule is None
        return (time.process_time() - began) / 20

    return min(one_round() for _ in range(rounds))
