"""Puts decoded messages in the shape that the vectors and the captures' expected files use."""

from collections.abc import Mapping

import attrs

from portalspace.net import messages
from portalspace.net.messages.codec.plan import layout_of

DECODERS = {"s2c": messages.decode_server, "c2s": messages.decode_client}

# The expected files list these records' fields among their owner's.
INLINED = {"position", "motion", "physics", "weenie", "enchantment"}


def word(value, name="_flags"):
    return layout_of(type(value)).words(value)[name]


def plain(value):
    """`value` as JSON would hold it, without absent fields."""
    if attrs.has(type(value)):
        fields = {}
        for name, held in attrs.asdict(value, recurse=False).items():
            if held is not None:
                fields |= plain(held) if name in INLINED else {name: plain(held)}
        return fields | implied(value)
    if isinstance(value, Mapping):
        return {str(key): plain(held) for key, held in value.items()}
    if isinstance(value, tuple):
        return [plain(held) for held in value]
    return value


def implied(value):
    """What the expected files list, and a record holds in its class or its optional fields."""
    match value:
        case messages.UpdateMotion(motion=motion):
            return {"movement_type": motion.movement_type, "motion_flags": word(motion)}
        case messages.UpdatePosition() | messages.IdentifyObjectResponse():
            return {"flags": word(value)}
        case messages.TurbineChat():
            return {"blob_type": value.subtype}
    return {}


def assert_fields(actual, expected, where):
    """Every expected key has exactly its value; nested values have no key to spare."""
    assert {key: actual.get(key) for key in expected} == expected, where


def declared():
    """Every message class with its direction."""
    for direction, registry in ("s2c", messages.SERVER_MESSAGES), ("c2s", messages.CLIENT_MESSAGES):
        yield from ((direction, cls) for cls in registry.classes.values())
