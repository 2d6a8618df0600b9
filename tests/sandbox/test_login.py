import pickle

import pytest

from portalspace.net import messages as m
from portalspace.net.names import CharacterErrorCode as Code
from portalspace.net.names import CreationResult, PhysicsState, Skill
from portalspace.net.transport import LoginRequest, Port
from portalspace.net.transport.packet import Flag, parse_packet
from tests.sandbox.support import PASSWORD, Stage

STRANGER = ("127.0.0.1", 7)


def refusal(visitor):
    return visitor.news().one(m.CharacterError).error


def knock(stage, **fields):
    request = LoginRequest("carol", PASSWORD, **fields).encode()
    stage.sandbox.receive_datagram(request, STRANGER, Port.PRIMARY, stage.now)
    packets = [parse_packet(reply.data) for reply in stage.sandbox.datagrams_to_send(stage.now)]
    messages = [m.decode_server(part.data) for packet in packets for part in packet.fragments]
    return any(packet.flags & Flag.CONNECT_REQUEST for packet in packets), messages


def test_the_way_in(stage):
    alice = stage.connect("ALICE")
    assert [type(each) for each in alice.heard] == [
        m.DDDInterrogation,
        m.CharacterList,
        m.ServerName,
    ]
    assert alice.heard[1].account == "alice"
    assert alice.do(m.DDDInterrogationResponse()) == [m.DDDEndDDD()]
    assert alice.do(m.CharacterEnterWorldRequest()) == [m.CharacterEnterWorldServerReady()]

    heard = alice.enter(arrive=False)
    assert heard.order(m.PlayerDescription, m.PlayerCreate, m.CreateObject)[:3] == [
        m.PlayerDescription,
        m.PlayerCreate,
        m.CreateObject,
    ]
    own, *items = heard.of(m.CreateObject)
    assert (own.guid, own.weenie.name, own.physics.instance_seq) == (alice.guid, "Alice", 1)
    assert own.physics.state & PhysicsState.HIDDEN
    assert {item.guid for item in items} == {item.guid for item in alice.inventory}
    assert stage.sandbox.in_portal_space("alice")
    assert not alice.do(m.LoginComplete()).one(m.SetState).state & PhysicsState.HIDDEN


def test_log_off_takes_six_seconds_and_the_session_can_enter_again(stage, alice):
    assert not alice.do(m.CharacterLogOffRequest(), wait=5.9).of(m.CharacterLogOff)
    heard = alice.do(wait=0.2)
    assert [type(each) for each in heard] == [m.CharacterLogOff, m.CharacterList, m.ServerName]
    assert stage.sandbox.players == []
    assert alice.enter().one(m.CreateObject, guid=alice.guid).physics.instance_seq == 2


def test_a_wrong_password_is_refused_and_leaves_the_owner_alone(stage, alice):
    assert "password" in stage.connect("alice", "guess").news().one(m.BootAccount).reason
    assert alice.do(m.PingRequest(), wait=3).of(m.PingResponse)


def test_no_password_is_kept(stage, alice):
    account = stage.sandbox._accounts.by_name["alice"]
    assert PASSWORD.encode() not in pickle.dumps((account.digest, list(account.received)))


@pytest.mark.parametrize(
    ("settings", "account", "password", "code"),
    [
        ({"create_accounts": False}, "alice", PASSWORD, Code.ACCOUNT_DOESNT_EXIST),
        ({}, "alice", "", Code.ACCOUNT_DOESNT_EXIST),
        ({}, "a" * 51, PASSWORD, Code.ACCOUNT_INVALID),
    ],
)
def test_refused_accounts(settings, account, password, code):
    assert refusal(Stage(**settings).connect(account, password)) == code


def test_a_ban_runs_out(stage):
    stage.sandbox.add_account("alice", PASSWORD, ["Alice"])
    stage.sandbox.ban("alice", 60)
    assert stage.connect().news(wait=60).one(m.AccountBanned).seconds == 60
    assert stage.connect().news().of(m.CharacterList)


def test_a_wrong_version_gets_no_connect_request(stage):
    offered, (message,) = knock(stage, version="1801")
    assert not offered
    assert isinstance(message, m.BootAccount)


def test_a_prompt_repeat_of_the_login_request_is_refused(stage):
    assert knock(stage) == (True, [])
    assert knock(stage) == (False, [m.CharacterError(Code.SERVER_CRASH1)])


def test_a_late_repeat_destroys_the_half_open_session(stage):
    knock(stage)
    stage.run(1)
    assert knock(stage) == (False, [])
    assert stage.sandbox.sessions == 0


def test_an_early_connect_response_is_ignored():
    alice = Stage(password_check_time=1.0).connect(wait=0.9)
    assert not alice.connection.connected
    assert alice.news(wait=0.5).of(m.CharacterList)


def test_a_second_login_boots_the_first_and_is_refused_while_it_lingers(stage, alice):
    assert refusal(stage.connect(wait=1.5)) == refusal(alice) == Code.LOGON
    assert refusal(stage.connect(wait=1.5)) == Code.LOGON
    assert refusal(stage.connect(wait=2.5)) == Code.LOGON

    again = stage.connect()
    assert again.enter(arrive=False) == [m.CharacterError(Code.ENTER_GAME_CHARACTER_IN_WORLD)]
    stage.run(6)
    assert again.enter().of(m.PlayerCreate)


def test_slots_are_limited_and_reused():
    stage = Stage(max_sessions=2)
    first, _ = stage.connect("a"), stage.connect("b")
    assert refusal(stage.connect("c")) == Code.LOGON_SERVER_FULL
    first.connection.close(stage.now)
    stage.run(1.9)
    assert stage.sandbox.sessions == 2
    stage.run(0.2)
    assert stage.connect("c").news().of(m.CharacterList)


def test_timeouts(stage, alice):
    knock(stage)
    alice.vanish()
    stage.run(16.9)
    assert stage.sandbox.sessions == 2
    stage.run(0.2)
    assert stage.sandbox.sessions == 1
    stage.run(45)
    assert (stage.sandbox.sessions, stage.sandbox.players) == (0, ["Alice"])
    stage.run(6)
    assert stage.sandbox.players == []


def test_a_fast_clock_is_logged_off(stage, alice):
    while stage.sandbox.players and stage.now < 200:
        stage.run(1)
        alice.connection._started -= 1
    assert 100 < stage.now < 130
    assert alice.news().of(m.CharacterLogOff)


def test_five_minutes_in_portal_space_end_in_a_log_off(stage):
    alice = stage.enter(arrive=False)
    assert not alice.news(wait=305).of(m.CharacterLogOff)
    assert alice.news(wait=2).of(m.CharacterLogOff)


def test_messages_for_the_wrong_phase_are_dropped(stage):
    alice = stage.connect()
    assert alice.do(m.PingRequest(), m.CharacterLogOffRequest()) == []
    assert alice.do(wait=100).one(m.PingResponse).player_guid == 0
    alice.enter()
    assert alice.do(m.CharacterCreate(account="alice", name="Late")) == []


def test_only_the_listed_account_and_characters_can_enter(stage, alice):
    bob = stage.connect("bob")
    own = bob.heard[1].characters[0].guid
    refused = [m.CharacterError(Code.ENTER_GAME_CHARACTER_NOT_OWNED)]
    assert bob.do(m.CharacterEnterWorld(own, "Bob")) == refused
    assert bob.do(m.CharacterEnterWorld(alice.guid, "bob")) == refused


def test_creating_characters():
    stage = Stage(starter_character=False)
    alice = stage.connect()
    assert alice.news().one(m.CharacterList).characters == ()

    def create(**fields):
        return alice.do(m.CharacterCreate(account="alice", **fields))[0]

    made = create(name="Heron")
    assert (made.result, made.character.name) == (CreationResult.OK, "Heron")
    assert create(name="heron").result == CreationResult.NAME_IN_USE
    assert create(name=" ").result == CreationResult.NAME_BANNED
    assert create(name="Giant", strength=100).result == CreationResult.CORRUPT
    assert isinstance(create(name="Short", skills=(1,) * 54), m.BootAccount)


def test_a_world_without_data_files_takes_any(stage):
    response = m.DDDInterrogationResponse(files=(m.DatIterations(0, 1, (-2071, 1)),))
    assert stage.connect("a").do(response)[0] == m.DDDEndDDD()


def test_a_stranger_cannot_end_a_session(stage, alice):
    alice.connection.close(stage.now)
    farewell, *_ = alice.connection.datagrams_to_send(stage.now)
    host, port = alice.peer
    for peer, sessions in (((host, port + 1), 1), (("127.0.0.2", port), 1), (alice.peer, 0)):
        stage.sandbox.receive_datagram(farewell.data, peer, farewell.port, stage.now)
        stage.run(10)
        assert stage.sandbox.sessions == sessions


def test_the_last_played_character_is_listed_first(stage, sandbox):
    sandbox.add_account("carol", PASSWORD, ["First", "Second"])
    carol = stage.connect("carol")
    carol.do(m.CharacterEnterWorld(sandbox.guid_of("Second"), "carol"))
    listing = carol.do(m.CharacterLogOffRequest(), wait=7).one(m.CharacterList)
    assert [each.name for each in listing.characters] == ["Second", "First"]


def test_a_fight_with_a_player_holds_the_log_off_back(sandbox, alice):
    sandbox.note_player_fight("Alice")
    assert not alice.do(m.CharacterLogOffRequest(), wait=25.9).of(m.CharacterLogOff)
    assert alice.do(wait=0.2).of(m.CharacterLogOff)


@pytest.mark.parametrize(
    ("trained", "gear", "spells"),
    [
        ((), set(), []),
        (
            (Skill.LIFE_MAGIC, Skill.HEALING),
            {"Training Wand", "Healing Kit", "Foci of Verdancy", "Lead Scarab", "Prismatic Taper"},
            [5, 6, 23, 24],
        ),
    ],
)
def test_under_harsh_rules_a_character_has_only_what_its_skills_bring(trained, gear, spells):
    carol = Stage(harsh=True, starter_character=False).connect("carol")
    skills = tuple(2 if n in trained else each for n, each in enumerate(m.STARTING_SKILLS))
    made = carol.do(m.CharacterCreate(account="carol", name="Carol", skills=skills))
    carol.guid = made.one(m.CharacterCreateResponse).character.guid
    sheet = carol.do(m.CharacterEnterWorld(carol.guid, "carol")).one(m.PlayerDescription)
    assert {item.name for item in carol.inventory} == {"Pyreal", "Apple", "Pack", *gear}
    assert sorted(sheet.spells) == spells
