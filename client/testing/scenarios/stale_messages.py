"""Tells the exhaustive search which deliveries are mere leftovers of an ended generation."""

from portalspace.actors.crew import Crew, Member
from portalspace.actors.protocol.lifetime import Reset
from portalspace.runtime import Actor, Address, Rejected, Versioned
from portalspace.runtime.search import Scenario


class StaleMessages:
    """Once an actor is reset, it matters no more when it refuses what that generation sent it.

    Such a message, or a rejection of one, races with that reset alone. A rejection that its
    receiver has no handler for races with nothing.
    """

    def __init__(self, scenario: Scenario, crew: Crew) -> None:
        self._scenario, self._crew = scenario, crew

    def before(self, sender: Address | None, to: Address, message: object) -> None:
        member, scenario = self._scenario.dispatcher.actor_at(to), self._scenario
        if sender is None or not isinstance(member, Member):
            return
        if isinstance(message, Reset):
            for other in self._crew.members:
                scenario.touch(f"{other.name} to {to.name} in {member.generation}")
        elif isinstance(message, Rejected) and type(member).on_rejected is Actor.on_rejected:
            scenario.pass_by(f"{sender.name} to {to.name}, never heeded")
        else:
            subject = message.message if isinstance(message, Rejected) else message
            held = subject.authority["generation"] if isinstance(subject, Versioned) else None
            if held is not None and held < member.generation:
                scenario.pass_by(f"{sender.name} to {to.name} in {held}")

    def after(self, sender: Address | None, to: Address, message: object) -> None:
        pass
