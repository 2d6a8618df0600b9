import pytest

from portalspace import ActionRefused
from portalspace.actors.character.actions import chat, using
from portalspace.api.chat_lines import action_of_line


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("  hello there ", chat.Say("hello there")),
        ("/s /ls is short", chat.Say("/ls is short")),
        ("/T Sir Rat , hi, you", chat.SendTell("hi, you", "Sir Rat")),
        ("@ME\twaves", chat.Emote("waves")),
        ("/crp Hail", chat.SayOn("Hail", "roleplay")),
        ("/allegiance hello all", chat.SayOn("hello all", "allegiance")),
        ("/a hometown", chat.SayOn("hometown", "allegiance")),
        ("/ls", using.Recall()),
        ("/ vt start", chat.Command("vt start")),
    ],
)
def test_a_line_stands_for_an_action(line, action):
    assert action_of_line(line) == action


@pytest.mark.parametrize(
    "line",
    ["/allegiance boot Bob", "@Allegiance  MOTD", "/allegiance br hi", "/allegiance hometwon"],
)
def test_a_command_of_the_games_client_is_never_spoken(line):
    with pytest.raises(ActionRefused, match="use /a"):
        action_of_line(line)
