import contextlib

import pytest

from portalspace import ActionRefused, ClientCommand, Die, Permit, SetAfk, Squelch
from portalspace.actors.features.chat.actions import Command, Emote, Say, SayOn, SendTell
from portalspace.actors.features.travel.actions import Recall
from portalspace.api.chat_lines import action_of_line
from portalspace.net import messages as m
from portalspace.testing import simulated


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("  hello there ", Say("hello there")),
        ("/s /ls is short", Say("/ls is short")),
        ("/T Sir Rat , hi, you", SendTell("hi, you", "Sir Rat")),
        ("@ME\twaves", Emote("waves")),
        ("/crp Hail", SayOn("Hail", "roleplay")),
        ("/allegiance hello all", SayOn("hello all", "allegiance")),
        ("/a hometown", SayOn("hometown", "allegiance")),
        ("/ls", Recall()),
        ("/allegiance Hometown", Recall("hometown")),
        ("/PKL", ClientCommand(m.EnterPkLite())),
        ("/pka", Recall("pk_arena")),
        ("/die", Die()),
        ("/permit  REMOVE Sir Rat", Permit("Sir Rat", False)),
        ("/squelch -account Bob", Squelch("Bob", account=True)),
        ("/afk msg Back soon", SetAfk(None, "Back soon")),
        ("/filter -combat", ClientCommand(m.ModifyGlobalSquelch(True, 6))),
        ("/allegiance boot Bob", ClientCommand(m.BreakAllegianceBoot("Bob"))),
        ("/allegiance br hi", SayOn("hi", "allegiance_broadcast")),
        ("/allegiance officer set 2 Bob", ClientCommand(m.SetAllegianceOfficer("Bob", 2))),
        ("/house storage add Bob", ClientCommand(m.ChangeStoragePermission("Bob", True))),
        ("/house dump", Command("house dump")),
        ("/ vt start", Command("vt start")),
    ],
)
def test_a_line_stands_for_an_action(line, action):
    assert action_of_line(line) == action


@pytest.mark.parametrize(
    "line",
    ["/allegiance boot", "@Allegiance  MOTD hi", "/allegiance bro hi", "/allegiance hometwon"],
)
def test_a_mistyped_command_of_the_games_client_is_never_spoken(line):
    with pytest.raises(ActionRefused, match="use /a"):
        action_of_line(line)


@pytest.mark.parametrize("line", ["/permit Bob", "/house guest", "/die now", "/consent"])
def test_an_incomplete_command_is_answered_with_its_forms(line):
    with pytest.raises(ActionRefused, match=f"is written {line.split()[0]}"):
        action_of_line(line)


@pytest.mark.parametrize(
    ("line", "request_sent"),
    [
        ("/allegiance hometown", m.RecallAllegianceHometown),
        ("@Allegiance  HOMETOWN ", m.RecallAllegianceHometown),
        ("/ah", m.RecallAllegianceHometown),
        ("/mp", m.TeleToMarketPlace),
        ("/house recall", m.TeleToHouse),
    ],
)
@simulated(world="empty")
async def test_a_typed_recall_is_sent_and_not_spoken(sim, line, request_sent):
    async with sim.connect() as bot:
        with contextlib.suppress(ActionRefused):  # the character has no such place
            await bot.type_line(line)
    sent = {type(each) for each in sim.server.received("Alice")}
    assert request_sent in sent
    assert sent.isdisjoint({m.Talk, m.TurbineChatRequest, m.ChatChannel})
