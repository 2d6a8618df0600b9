"""The bits of an object's physics state that bear on placing and moving it.

They are plain integers, since arithmetic on an `IntFlag` is slow.
"""

STATIC = 0x1
ETHEREAL = 0x4
MISSILE = 0x40
HAS_GRAVITY = 0x400
HIDDEN = 0x4000
INELASTIC = 0x20000
EDGE_SLIDE = 0x400000
FROZEN = 0x1000000
