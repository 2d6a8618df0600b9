"""Asking for an appraisal."""

import attrs

from portalspace.actors.character.procedure import Context, Procedure, Steps
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.appraisal.events import Appraised
from portalspace.actors.features.appraisal.state import Appraisal
from portalspace.net import messages as m
from portalspace.world.motion.orders import Target


@attrs.frozen
class Appraise(Procedure):
    thing: Target

    def steps(self, me: Context) -> Steps[Appraisal]:
        thing = me.entity(self.thing)

        def answers() -> list[Appraisal]:
            return [e.appraisal for e in me.heard(Appraised) if e.appraisal.guid == thing.guid]

        yield from me.exchange(m.IdentifyObject(thing.guid), answers)
        appraisal = answers()[-1]
        if not (appraisal.success or appraisal.properties or appraisal.creature):
            raise ActionRefused(f"The server cannot find {thing.name}.")
        return appraisal
