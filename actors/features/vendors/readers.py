"""Remembers the stock of the vendor last visited."""

from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.events.entities import Removed
from portalspace.actors.features.vendors.events import VendorOpened
from portalspace.actors.features.vendors.state import Vendor
from portalspace.net import messages as m

reads = on_route("inventory")


@reads(m.ApproachVendor)
def _vendor_opened(tracker: Tracker, message: m.ApproachVendor) -> None:
    vendor = Vendor.of(message)
    tracker.update(vendor=vendor)
    tracker.tell(VendorOpened(vendor))


@reads(Removed)
def _removed(tracker: Tracker, event: Removed) -> None:
    if tracker.state.vendor and tracker.state.vendor.guid == event.entity.guid:
        tracker.update(vendor=None)
