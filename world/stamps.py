"""The 16-bit counters by which the server orders an object's updates."""

_HALF_RANGE = 0x8000


def is_newer(incoming: int, held: int) -> bool:
    """Stamps wrap. Exactly half the range apart, the smaller number is the newer."""
    ahead = (incoming - held) & 0xFFFF
    if ahead == _HALF_RANGE:
        return incoming < held
    return 0 < ahead < _HALF_RANGE
