"""Random values for any record, drawn from its declared layout."""

import struct

from portalspace.net import messages
from portalspace.net.messages.codec import kinds, text
from portalspace.net.messages.codec.plan import Layout, kind_of, layout_of
from portalspace.net.messages.codec.slots import IfAny


def sample(cls, random):
    fields = {}
    for slot in layout_of(cls).slots:
        if not slot.wire_only and (slot.condition is None or random.random() < 0.6):
            special = BY_FIELD.get((cls.__name__, slot.name))
            fields[slot.name] = special(random) if special else value(slot.kind, random)
    for slot in layout_of(cls).slots:
        if isinstance(slot.condition, IfAny) and not fields["sub_palettes"]:
            fields.pop(slot.name, None)
    return cls(**fields)


def number(code, random):
    if code in "fd":
        return random.choice([0.0, random.randrange(-4096, 4096) / 16])
    if code == "?":
        return random.random() < 0.5
    size = struct.calcsize("<" + code)
    raw = random.choice([bytes(size), b"\xff" * size, random.randbytes(size)])
    return struct.unpack("<" + code, raw)[0]


def several(kind, random):
    return tuple(value(kind, random) for _ in range(random.randrange(3)))


def words(alphabet, random):
    return "".join(random.choices(alphabet, k=random.choice([0, 1, 2, 3, 4, 130])))


def value(kind, random):
    match kind:
        case Layout():
            return sample(kind.cls, random)
        case kinds.Fixed(build=None):
            return number(kind.codes, random)
        case kinds.Fixed():
            return kind.build(*(number(code, random) for code in kind.codes))
        case kinds.Packed():
            return random.choice([0, kind.base | random.choice([1, 0x7FFF, 0x8000, 0xFFFFFF])])
        case kinds.Bits():
            return kind.read(b"", 0, random.getrandbits(32))[0]
        case kinds.Listed() | kinds.Counted():
            return several(kind.item, random)
        case kinds.Hashed():
            keys = several(kind.key, random)
            return messages.Table((key, value(kind.value, random)) for key in keys)
        case kinds.Remainder():
            return b"\xee" * 4 * random.randrange(3)
        case text.ClientText():
            return words("ab @\n", random)
        case text.Text():
            return words("a é€\x81", random)
        case text.WideText():
            return words("a é世", random)
    raise AssertionError(f"no sample for {kind}")


def motion(random):
    return sample(random.choice(messages.Motion.__args__), random)


def spell_bars(random):
    return tuple(several(kind_of(messages.U32), random) for _ in range(random.choice([1, 5, 7, 8])))


def allegiance(random):
    monarch = messages.AllegianceNode(0, sample(messages.AllegianceMember, random))
    return random.choice([(), (monarch, *several(layout_of(messages.AllegianceNode), random))])


# Fields with a layout of their own, or with values that not every number is.
BY_FIELD = {
    ("AllegianceProfile", "nodes"): allegiance,
    ("ContainedItem", "guid"): lambda random: 0x8000_0000 | random.getrandbits(16),
    ("ContainedItem", "container_type"): lambda random: random.randrange(3),
    ("DatIterations", "runs"): lambda random: random.choice([(), (-982, 1), (3, -4, 10)]),
    ("EquippedItem", "equip_mask"): lambda random: 1 << random.randrange(31),
    ("InitialMotion", "motion"): motion,
    ("OpponentTurn", "details"): lambda random: several(kind_of(messages.U32), random),
    ("Options", "spell_bars"): spell_bars,
    ("PhysicsDesc", "movement"): lambda random: sample(messages.InitialMotion, random),
    ("SavedOptions", "spell_bars"): spell_bars,
    ("UpdateMotion", "motion"): motion,
    ("UpdatePosition", "position"): lambda random: value(kind_of(messages.Place), random),
}
