"""How reading game data fails."""

from portalspace.world.geometry import GeometryUnavailable


class DatError(GeometryUnavailable):
    """A DAT file is missing, damaged or the wrong one. The message starts with its path."""


class Malformed(Exception):
    """Raised by parsers, which do not know whose bytes they read. It leaves as a DatError."""
