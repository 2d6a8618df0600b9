"""What must hold of a client's actors in every ordering, checked from outside them."""

from portalspace.testing.invariants.observer import Invariants

__all__ = ["Invariants"]
