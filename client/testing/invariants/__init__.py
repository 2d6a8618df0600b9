"""What must hold of a client's actors in every ordering, checked from outside them."""

from portalspace.testing.invariants.observer import Invariants
from portalspace.testing.invariants.sends import PermittedSends

__all__ = ["Invariants", "PermittedSends"]
