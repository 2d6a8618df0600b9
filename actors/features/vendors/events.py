"""A vendor showing its stock."""

from portalspace.actors.events.base import Event
from portalspace.actors.features.vendors.state import Vendor
from portalspace.classes import frozen


@frozen
class VendorOpened(Event):
    """A vendor shows its stock, as it does again after each sale."""

    vendor: Vendor
