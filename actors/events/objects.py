"""Properties, appraisals, the server's questions and the weather."""

import attrs

from portalspace.actors.character.state.appraisal import Appraisal
from portalspace.actors.entity import PropertyValue
from portalspace.actors.events.base import Event


@attrs.frozen
class PropertyChanged(Event):
    guid: int
    name: str
    value: PropertyValue


@attrs.frozen
class Appraised(Event):
    appraisal: Appraisal


@attrs.frozen
class Question(Event):
    """The server wants a yes or a no, which `confirm` gives.

    `kind` is, for example, "fellowship", where `text` is the name of the player who invites.
    """

    text: str
    kind: str
    key: tuple[int, int] = attrs.field(repr=False)


@attrs.frozen
class EnvironmentChanged(Event):
    """`effect` is "clear", a fog such as "red fog", or "sound" for one that is heard everywhere."""

    effect: str
    code: int
