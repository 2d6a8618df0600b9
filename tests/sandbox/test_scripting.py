import pytest

from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.sandbox import spot
from tests.sandbox.support import Stage


@pytest.mark.parametrize(
    ("how", "at_once", "later"),
    [
        ("error", [m.WeenieError, m.UseDone, m.PingResponse], []),
        ("silence", [m.PingResponse], []),
        ("late", [m.PingResponse], [m.UseDone]),
    ],
)
def test_only_the_next_action_fails(sandbox, alice, how, at_once, later):
    use = m.UseItem(alice.item("Apple").guid)
    sandbox.fail_next_action("Alice", how, error=ErrorCode.STUCK, delay=10)
    heard = alice.do(use, m.PingRequest(), wait=9)
    assert [type(each) for each in heard] == at_once
    assert all(done.error == 0 for done in heard.of(m.UseDone))
    assert alice.do(wait=3).order(m.UseDone) == later
    assert alice.do(use, wait=2).of(m.SetStackSize)


def test_characters_survive_a_restart():
    stage = Stage("town")
    sandbox, alice = stage.sandbox, stage.enter()
    sandbox.give("Alice", "Garnet")
    sandbox.delete("Shopkeeper")
    alice.step_to(spot(0, 30))
    owned, things = alice.inventory, sandbox.census()["things"]
    sandbox.restart()
    assert (alice.do(wait=5), sandbox.players, sandbox.sessions) == ([], [], 0)
    assert sandbox.census()["things"] == things

    assert stage.connect("alice", "guess").news().of(m.BootAccount)
    again = stage.enter()
    assert again.inventory == owned
    assert again.news().created("Shopkeeper")
    assert sandbox.position_of("Alice").distance_to(spot(0, 30)) < 0.001


def test_telling_sending_and_kicking(sandbox, alice):
    wakeups = []
    sandbox.on_activity = lambda: wakeups.append(None)
    alice.news()
    sandbox.tell("alice", "hello", sender="Bob")
    sandbox.send(alice.guid, b"\xff\xff\x00\x00junk")
    sandbox.kick("Alice")
    tell, junk, boot = alice.news(wait=8.1)[:3]
    assert (tell.sender, junk.opcode, type(boot)) == ("Bob", 0xFFFF, m.BootAccount)
    assert (len(wakeups), sandbox.players) == (3, [])


def test_a_script_acts_at_the_drivers_time(sandbox, alice):
    sandbox.clock = lambda: 100.0
    with pytest.raises(LookupError, match="not a player in the world"):
        sandbox.kick("Alice")


def test_history_is_bounded():
    stage = Stage(message_history=3)
    stage.enter().do(*(m.Talk(word) for word in "abcde"), m.PingRequest())
    assert [talk.text for talk in stage.sandbox.received("Alice", m.Talk)] == ["d", "e"]


def test_mistakes_are_named(sandbox, alice):
    with pytest.raises(LookupError, match="no 'Nobody'"):
        sandbox.position_of("Nobody")
    with pytest.raises(LookupError, match="there are Pyreal"):
        sandbox.spawn("Dragon")
    with pytest.raises(ValueError, match="holds 1 to 100"):
        sandbox.give("Alice", "Apple", 101)
    with pytest.raises(ValueError, match="only kicked"):
        sandbox.delete("Alice")


def test_a_lossy_link_delivers_all_in_order(stage, sandbox, alice):
    sandbox.set_faults(loss=0.2, duplication=0.2, reordering=0.2, delay=0.05)
    for number in range(30):
        alice.do(m.Talk(str(number)), wait=0.3)
    assert [each.text for each in alice.news(wait=20).of(m.HearSpeech)] == list(map(str, range(30)))
    assert alice.connection.statistics.retransmissions_sent
    sandbox.blackout(inbound=False)
    assert alice.do(m.Talk("lost"), wait=5) == []
    assert sandbox.received("Alice")[-1].text == "lost"


def test_a_forced_position_and_scripted_speech(sandbox, alice):
    rat = sandbox.spawn("Rat")
    alice.news()
    sandbox.force_position("Alice", spot(4))
    sandbox.say(rat, "squeak")
    speech, forced = alice.news()
    assert speech == m.HearSpeech("squeak", "Rat", rat)
    assert (forced.force_position_seq, forced.teleport_seq) == (1, 0)
    assert forced.position.distance_to(spot(4)) < 0.001
