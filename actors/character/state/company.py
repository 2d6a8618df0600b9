"""Friends, the fellowship and the allegiance."""

from collections.abc import Mapping
from typing import NamedTuple

from portalspace.net import messages as m


class Person(NamedTuple):
    guid: int
    name: str
    online: bool


class Fellowship(NamedTuple):
    """`members` is by GUID, and includes the character."""

    name: str
    leader_guid: int
    members: Mapping[int, m.Fellow]
    shares_experience: bool
    open: bool


class Allegiance(NamedTuple):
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
