from portalspace.net import messages as m


def test_friends_come_and_go(alice, bob):
    assert alice.do(m.AddFriend("bob")).one(m.FriendsListUpdate).friends[0].online
    alice.news()
    bob.do(m.CharacterLogOffRequest(), wait=7)
    bob.enter()
    assert [each.friends[0].online for each in alice.news().of(m.FriendsListUpdate)] == [
        False,
        True,
    ]
    assert alice.do(m.RemoveFriend(bob.guid)).one(m.FriendsListUpdate).update_type == 2
    assert alice.do(m.AddFriend("Nobody")).lines == ["Nobody has that name."]
