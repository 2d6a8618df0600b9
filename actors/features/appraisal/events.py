"""The arrival of an appraisal."""

import attrs

from portalspace.actors.events.base import Event
from portalspace.actors.features.appraisal.state import Appraisal


@attrs.frozen
class Appraised(Event):
    appraisal: Appraisal
