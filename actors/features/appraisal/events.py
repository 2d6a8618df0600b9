"""The arrival of an appraisal."""

from portalspace.actors.events.base import Event
from portalspace.actors.features.appraisal.state import Appraisal
from portalspace.classes import frozen


@frozen
class Appraised(Event):
    appraisal: Appraisal
