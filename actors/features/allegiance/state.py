"""An allegiance, as seen from the character."""

from portalspace.actors.features.friends.state import Person
from portalspace.actors.values import Value
from portalspace.classes import frozen
from portalspace.net import messages as m


@frozen
class Allegiance(Value):
    name: str
    rank: int
    size: int
    monarch: Person
    patron: Person | None
    vassals: tuple[Person, ...]

    @classmethod
    def of(cls, update: m.AllegianceUpdate, player_guid: int) -> "Allegiance | None":
        profile = update.profile
        if not profile.nodes:
            return None
        people = {
            node.member.guid: Person(node.member.guid, node.member.name, node.member.online)
            for node in profile.nodes
        }
        patrons = {node.member.guid: node.patron_guid for node in profile.nodes}
        return cls(
            profile.name,
            update.rank,
            profile.total_members,
            people[profile.nodes[0].member.guid],
            people.get(patrons.get(player_guid, 0)),
            tuple(people[guid] for guid, patron in patrons.items() if patron == player_guid),
        )
