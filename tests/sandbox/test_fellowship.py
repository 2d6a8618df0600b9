from portalspace.net import messages as m
from portalspace.net.names import Channel, CharacterOption, ErrorCode
from tests.sandbox.support import answer


def test_a_fellowship(alice, bob):
    recruit, chat = m.FellowshipRecruit(bob.guid), m.ChatChannel(Channel.FELLOW, "onward")
    assert alice.do(chat)[0].error == ErrorCode.YOU_DO_NOT_BELONG_TO_A_FELLOWSHIP
    heard = alice.do(m.FellowshipCreate("Ratters"), recruit)
    assert heard.one(m.WeenieError).error == ErrorCode.FELLOWSHIP_IGNORING_REQUESTS

    bob.do(m.SetSingleCharacterOption(CharacterOption.IGNORE_FELLOWSHIP_REQUESTS, False))
    assert "has declined" in alice.do(recruit, wait=31).one(m.SystemChat).text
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
