"""Friends, the fellowship and the allegiance."""

from portalspace.actors.character.ledger import Ledger, reads
from portalspace.actors.character.state.company import Allegiance, Fellowship, Person
from portalspace.actors.character.state.mappings import newest, with_entry, without
from portalspace.actors.events.social import AllegianceChanged, FellowshipChanged, FriendChanged
from portalspace.net import messages as m

_WHOLE_LIST, _REMOVED = 0, 2


@reads(m.FriendsListUpdate)
def _friends_changed(ledger: Ledger, message: m.FriendsListUpdate) -> None:
    people = [Person(each.guid, each.name, each.online) for each in message.friends]
    if message.update_type == _WHOLE_LIST:
        ledger.update(friends=newest({each.guid: each for each in people}))
        return
    removed, friends = message.update_type == _REMOVED, dict(ledger.state.friends)
    for person in people:
        friends.pop(person.guid, None)
        if not removed:
            friends[person.guid] = person
        ledger.tell(FriendChanged(person, removed))
    ledger.update(friends=newest(friends))


@reads(m.FellowshipFullUpdate)
def _fellowship_described(ledger: Ledger, update: m.FellowshipFullUpdate) -> None:
    members = newest({fellow.guid: fellow for fellow in update.fellows})
    _set_fellowship(
        ledger,
        Fellowship(update.name, update.leader_guid, members, update.share_experience, update.open),
    )


@reads(m.FellowshipUpdateFellow)
def _fellow_changed(ledger: Ledger, update: m.FellowshipUpdateFellow) -> None:
    if fellowship := ledger.state.fellowship:
        members = with_entry(fellowship.members, update.fellow.guid, update.fellow)
        _set_fellowship(ledger, fellowship._replace(members=members))


@reads(m.FellowshipQuit, m.FellowshipDismiss)
def _fellow_left(ledger: Ledger, message: m.FellowshipQuit | m.FellowshipDismiss) -> None:
    if message.guid == ledger.world.player_guid:
        _set_fellowship(ledger, None)
    elif fellowship := ledger.state.fellowship:
        members = without(fellowship.members, message.guid)
        _set_fellowship(ledger, fellowship._replace(members=members))


@reads(m.FellowshipDisband)
def _disbanded(ledger: Ledger, message: m.FellowshipDisband) -> None:
    _set_fellowship(ledger, None)


def _set_fellowship(ledger: Ledger, fellowship: Fellowship | None) -> None:
    if fellowship != ledger.state.fellowship:
        ledger.update(fellowship=fellowship)
        ledger.tell(FellowshipChanged(fellowship))


@reads(m.AllegianceUpdate)
def _allegiance_described(ledger: Ledger, update: m.AllegianceUpdate) -> None:
    _set_allegiance(ledger, Allegiance.of(update, update.player_guid))


@reads(m.AllegianceLoginNotification)
def _ally_logged(ledger: Ledger, message: m.AllegianceLoginNotification) -> None:
    def updated(person: Person) -> Person:
        return person._replace(online=message.online) if person.guid == message.guid else person

    if known := ledger.state.allegiance:
        _set_allegiance(
            ledger,
            known._replace(
                monarch=updated(known.monarch),
                patron=known.patron and updated(known.patron),
                vassals=tuple(map(updated, known.vassals)),
            ),
        )


def _set_allegiance(ledger: Ledger, allegiance: Allegiance | None) -> None:
    if allegiance != ledger.state.allegiance:
        ledger.update(allegiance=allegiance)
        ledger.tell(AllegianceChanged(allegiance))
