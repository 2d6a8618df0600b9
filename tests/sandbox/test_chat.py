from portalspace.net import messages as m
from portalspace.net.names import CharacterOption, ErrorCode, TurbineChatType
from portalspace.sandbox import spot
from tests.sandbox.support import Stage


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


def test_a_closed_channel_and_a_forbidden_command_do_nothing_and_do_not_say_so():
    alice = Stage(closed_channels=["Trade"], admin_commands=False).enter()
    room = TurbineChatType.TRADE
    heard = alice.do(m.TurbineChatRequest(room=room, text="WTS", sender_guid=0, chat_type=room))
    assert [type(message) for message in heard] == [m.TurbineChatResponse]
    assert alice.do(m.Talk("@create Rat")) == []
    assert alice.do(m.Talk("@pop")).lines == ["Players in the world: 1"]
