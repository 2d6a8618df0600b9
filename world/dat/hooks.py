"""Animation hooks, which Setups and Animations both hold. Their payloads are only walked over."""

from portalspace.world.dat.cursor import Cursor, Pen
from portalspace.world.dat.errors import Malformed

_REPLACE_OBJECT = 5
_KINDS_BY_SIZE = {
    0: (0, 4, 17),
    4: (1, 2, _REPLACE_OBJECT, 6, 14, 15, 16, 18, 25),
    8: (12, 19, 23),
    12: (8, 10, 20, 22, 24),
    16: (7, 9, 11, 21),
    28: (3,),
    40: (13, 26),
}
_SIZES = {kind: size for size, kinds in _KINDS_BY_SIZE.items() for kind in kinds}


def parse_hook(cursor: Cursor) -> tuple[int, int]:
    """Its kind and its direction."""
    kind, direction = cursor.unpack("Ii")
    if kind not in _SIZES:
        raise Malformed(f"it has an animation hook of unknown type {kind}")
    payload = cursor.take(_SIZES[kind])
    if kind == _REPLACE_OBJECT and payload[-1] & 0x80:
        cursor.take(2)
    return kind, direction


def write_hook(pen: Pen, hook: tuple[int, int]) -> None:
    pen.pack(f"Ii{_SIZES[hook[0]]}x", *hook)
