"""The arrival of an appraisal."""

from portalspace.actors.events.base import Event
from portalspace.actors.features.appraisal.state import Appraisal
from portalspace.world.frozen import frozen


@frozen
class Appraised(Event):
    appraisal: Appraisal
