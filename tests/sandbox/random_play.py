"""Three players who do anything at all, to anything they know of, in any order."""

import hashlib
import math
from random import Random

import attrs

from portalspace.net import messages as m
from portalspace.sandbox import spot
from portalspace.sandbox.play.handlers import _HANDLERS
from portalspace.world.vectors import Vec3
from tests.sandbox.support import Heard, Stage

EVERYTHING = [kind for kind in _HANDLERS if kind not in (m.Suicide, m.CharacterLogOffRequest)]
HANDLING = [m.PutItemInContainer, m.DropItem, m.GetAndWieldItem, m.GiveObjectRequest]
HANDLING += [m.StackableMerge, m.StackableSplitToContainer, m.StackableSplitTo3D]
HANDLING += [m.OpenTradeNegotiations, m.AddToTradeRequest, *[m.AcceptTradeRequest] * 3]
EVERYTHING += [m.UseItem] * 8 + [m.ChangeCombatMode] * 2 + HANDLING
WORDS = [
    "Bob",
    "",
    "@die",
    "@heal",
    "@telepoi town",
    "@reincarnate",
    "@reincarnate rat",
    "@teleloc 1",
]
FLAGS = ("value", "accepted", "open", "away", "squelched", "allowed", "visible")
NUMBERS = [0, 1, 1, 2, 2, 3, 4, 6, 8, 27, 100, 0x800, 0x7FFF_FFFF]
FLOATS = [0.0, 0.5, 1.0, -1.0, 3e38, math.inf, math.nan]


class RandomPlay:
    def __init__(self, seed, things, carried=(), **settings):
        self.random = Random(seed)
        self.stage = Stage(seed=seed, **settings)
        self.sandbox = self.stage.sandbox
        for thing in things:
            self.sandbox.spawn(thing, spot(0, 1))
        self.visitors = [self.stage.enter(name) for name in ("alice", "bob", "carol")]
        for item in carried:
            self.sandbox.give("Alice", item)

    def step(self, kinds=EVERYTHING):
        random = self.random
        visitor, kind = random.choice(self.visitors), random.choice(kinds)
        if visitor.name not in self.sandbox.players:
            visitor.do(m.CharacterEnterWorld(visitor.guid, visitor.account), m.LoginComplete())
        elif random.random() < 0.005:
            visitor.do(m.CharacterLogOffRequest())
        fields = [
            field for field in attrs.fields(kind) if field.name not in ("envelope", "raw_state")
        ]
        message = kind(**{field.name: self._value(visitor, kind, field) for field in fields})
        visitor.do(message, wait=random.choice((0, 0, 0.2, 1.0)))

    def _value(self, visitor, kind, field):
        random, name = self.random, field.name
        if name.endswith("guid"):
            return self._guid(visitor, name)
        if name == "items" and kind is m.CreateTinkeringTool:
            return tuple(self._guid(visitor, "guid") for _ in range(3))
        if name == "items":
            return tuple(m.ItemAmount(guid=self._guid(visitor, "guid")) for _ in range(3))
        if name.endswith("_seq"):
            return 0
        choices = {
            "position": [spot(), spot(1), spot(0, 2)],
            "velocity": [Vec3(random.choice(FLOATS), 3e38, 1.0)],
            "options": [m.Options()],
            "equip_mask": [0, 0x7FFF_FFFF],
            "context": [1, 2],
            "amount": [-1, 0, 1, 1, 1, 2, 100],
            "index": [-1, 0, 1, 100],
            "mode": [0, 1, 2, 2, 4, 8],
            **dict.fromkeys(("text", "name", "target", "title", "reason"), WORDS),
            **dict.fromkeys(("power", "accuracy", "extent"), FLOATS),
        }
        is_flag = name in FLAGS or isinstance(field.default, bool)
        return random.choice([False, True] if is_flag else choices.get(name, NUMBERS))

    def _guid(self, visitor, field):
        seen = [each.guid for each in Heard(visitor.heard[-60:]).of(m.CreateObject)]
        pools = [[item.guid for item in visitor.inventory], [visitor.guid], seen]
        pools.append([thing.guid for thing in self.sandbox._realm.things.values()])
        odds = {"guid": (8, 1, 2, 5), "container_guid": (2, 8, 1, 2)}.get(field, (2, 1, 1, 8))
        return self.random.choice(self.random.choices(pools, odds)[0] or [0])


if __name__ == "__main__":
    play = RandomPlay(5, (), world="town")
    play.sandbox.set_faults(loss=0.1, reordering=0.1)
    for _ in range(60):
        play.step()
    print(hashlib.sha256(b"".join(reply.data for reply in play.stage.wire)).hexdigest())
