"""A vendor showing its stock."""

import attrs

from portalspace.actors.events.base import Event
from portalspace.actors.features.vendors.state import Vendor


@attrs.frozen
class VendorOpened(Event):
    """A vendor shows its stock, as it does again after each sale."""

    vendor: Vendor
