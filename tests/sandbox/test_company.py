from portalspace.net import messages as m
from portalspace.net.names import Channel, CharacterOption, ErrorCode, TurbineChatType
from portalspace.sandbox import spot


def answer(question, accepted):
    return m.ConfirmationResponse(question.confirmation_type, question.context, accepted)


def test_tells_carry_where_speech_does_not(sandbox, alice, bob):
    bob.step_to(spot(0, 97))
    bob.news()
    heard = alice.do(m.Talk("hello"), m.Emote("waves"), m.TellRequest("psst", " bob "))
    assert heard.of(m.EmoteText)
    assert heard.lines == ['You tell Bob, "psst"']
    (tell,) = bob.news()
    assert (tell.text, tell.sender, tell.player_guid) == ("psst", "Alice", bob.guid)
    assert alice.do(m.TellRequest("psst", "Nobody"))[0].error == ErrorCode.CHARACTER_NOT_AVAILABLE


def test_a_room_reaches_those_who_listen(alice, bob):
    line = m.TurbineChatRequest(
        context=9, room=TurbineChatType.GENERAL, text="héllo", sender_guid=0, chat_type=2
    )
    assert alice.do(line).one(m.TurbineChatResponse).context == 9
    assert bob.news().one(m.TurbineChat).text == "héllo"
    bob.do(m.SetSingleCharacterOption(CharacterOption.LISTEN_TO_GENERAL_CHAT, False))
    alice.do(line)
    assert not bob.news().of(m.TurbineChat)


def test_a_fellowship(alice, bob):
    recruit, chat = m.FellowshipRecruit(bob.guid), m.ChatChannel(Channel.FELLOW, "onward")
    assert alice.do(chat)[0].error == ErrorCode.YOU_DO_NOT_BELONG_TO_A_FELLOWSHIP
    heard = alice.do(m.FellowshipCreate("Ratters"), recruit)
    assert heard.one(m.WeenieError).error == ErrorCode.FELLOWSHIP_IGNORING_REQUESTS

    bob.do(m.SetSingleCharacterOption(CharacterOption.IGNORE_FELLOWSHIP_REQUESTS, False))
    assert alice.do(recruit, wait=31).of(m.WeenieError, error=ErrorCode.FELLOWSHIP_DECLINED)
    assert bob.news().of(m.ConfirmationDone)
    alice.do(recruit)
    roll = bob.do(answer(bob.news().one(m.ConfirmationRequest), True)).one(m.FellowshipFullUpdate)
    assert [fellow.name for fellow in roll.fellows] == ["Alice", "Bob"]

    assert alice.do(chat).one(m.ChannelBroadcast).sender == ""
    assert bob.news().one(m.ChannelBroadcast).sender == "Alice"
    alice.do(m.CharacterLogOffRequest(), wait=7)
    heard = bob.news()
    assert heard.of(m.FellowshipQuit, guid=alice.guid)
    assert heard.one(m.FellowshipFullUpdate).leader_guid == bob.guid
    assert bob.do(m.FellowshipQuitRequest(disband=True)).of(m.FellowshipDisband)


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


def test_the_ferryman_waits_for_a_yes(sandbox, alice):
    ferryman = sandbox.spawn("Ferryman")
    for accepted in (False, True):
        question = alice.do(m.UseItem(ferryman), wait=1).one(m.ConfirmationRequest)
        assert bool(alice.do(answer(question, accepted)).of(m.PlayerTeleport)) == accepted
