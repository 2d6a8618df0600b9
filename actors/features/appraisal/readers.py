"""Keeps the latest appraisals."""

from collections import OrderedDict

from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.events.entities import Removed
from portalspace.actors.features.appraisal.events import Appraised
from portalspace.actors.features.appraisal.state import Appraisal
from portalspace.net import messages as m

reads = on_route("objects")

APPRAISALS_KEPT = 512


class _Order(OrderedDict[int, None]):
    """The GUIDs of the appraisals that are kept, oldest first."""


@reads(m.IdentifyObjectResponse)
def _appraised(tracker: Tracker, message: m.IdentifyObjectResponse) -> None:
    appraisal, order = Appraisal.of(message), tracker.memory(_Order)
    order[message.guid] = None
    order.move_to_end(message.guid)
    tracker.update(appraisals=tracker.state.appraisals.plus(message.guid, appraisal))
    if len(order) > APPRAISALS_KEPT:
        _forget(tracker, next(iter(order)))
    tracker.tell(Appraised(appraisal))


@reads(Removed)
def _removed(tracker: Tracker, event: Removed) -> None:
    if event.entity.guid in tracker.state.appraisals:
        _forget(tracker, event.entity.guid)


def _forget(tracker: Tracker, guid: int) -> None:
    del tracker.memory(_Order)[guid]
    tracker.update(appraisals=tracker.state.appraisals.minus(guid))
