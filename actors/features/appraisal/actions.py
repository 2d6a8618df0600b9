"""Asking for an appraisal."""

import attrs

from portalspace.actors.character.arguments import to_target
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.entity import Entity
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.appraisal.events import Appraised
from portalspace.actors.features.appraisal.state import Appraisal
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.world.motion.orders import Target


@frozen
class Appraise(Procedure[Appraisal]):
    """The answer names its object, so any number of these can run at once."""

    thing: Target = attrs.field(converter=to_target)

    def run(self, me: Context) -> Waits[Appraisal]:
        return (yield from appraise(me, me.entity(self.thing)))


def appraise(me: Context, thing: Entity) -> Waits[Appraisal]:
    def answers() -> list[Appraisal]:
        return [each.appraisal for each in me.heard(Appraised) if each.appraisal.guid == thing.guid]

    yield from me.exchange(m.IdentifyObject(thing.guid), answers)
    appraisal = answers()[0]
    if not (appraisal.success or appraisal.properties or appraisal.creature):
        raise ActionRefused(f"The server cannot find {thing.name}.")
    return appraisal
