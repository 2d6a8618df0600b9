"""A line as a player types it into the game's chat box, as the action that it stands for."""

import difflib
import re

from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.chat.actions import Command, Emote, Say, SayOn, SendReply, SendTell
from portalspace.actors.protocol.hosts import Action
from portalspace.api.client_commands import client_command, forms_of

_CHANNELS = {
    "allegiance": "allegiance",
    "a": "allegiance",
    "fellow": "fellow",
    "f": "fellow",
    "general": "general",
    "cg": "general",
    "trade": "trade",
    "ct": "trade",
    "lfg": "lfg",
    "clfg": "lfg",
    "roleplay": "roleplay",
    "crp": "roleplay",
    "society": "society",
    "cs": "society",
    "olthoi": "olthoi",
    "patron": "patron",
    "p": "patron",
    "vassals": "vassals",
    "v": "vassals",
    "monarch": "monarch",
    "m": "monarch",
    "covassals": "co_vassals",
    "c": "co_vassals",
    "ab": "allegiance_broadcast",
}

# In the game's own client these words follow /allegiance, and may be cut short.
_ALLEGIANCE_COMMANDS = (
    *("ban", "boot", "broadcast", "chat", "help", "hometown", "house"),
    *("info", "lock", "motd", "name", "officer", "title"),
)

_PLUGINS = ("vt", "vtank", "mt", "mf", "ub", "ubt", "og", "vi", "vr", "vgi", "ga", "decal")


def split_word(line: str) -> tuple[str, str]:
    """The first word and the rest, without the spaces around them."""
    word, *rest = re.split(r"\s+", line.strip(), maxsplit=1)
    return word, "".join(rest)


def action_of_line(line: str) -> Action:
    """A line that starts with / or @ is a command, and any other is speech.

    Raises ActionRefused for a command that is incomplete or misspelt.
    """
    line = line.strip()
    if not line.startswith(("/", "@")):
        return Say(line)
    word, text = split_word(line[1:])
    match word.lower():
        case "say" | "s":
            return Say(text)
        case "emote" | "e" | "me":
            return Emote(text)
        case "tell" | "t":
            name, _, words = map(str.strip, text.partition(","))
            if not (name and words):
                raise ActionRefused("a tell is written /tell Name, text")
            return SendTell(words, name)
        case "reply" | "r":
            return SendReply(text)
        case _ if action := client_command(line[1:]):
            return action
        case "allegiance" if command := _allegiance_command(text):
            forms = forms_of("allegiance", command) or forms_of("allegiance")
            raise ActionRefused(f"{_usage(forms)}; to say it on the channel, use /a")
        case name if name in _CHANNELS:
            return SayOn(text, _CHANNELS[name])
        # Servers have commands of their own that begin with /house.
        case "house" if forms := forms_of("house", *text.split()[:1]):
            raise ActionRefused(_usage(forms))
        case name if name != "house" and (forms := forms_of(name)):
            raise ActionRefused(_usage(forms))
    return Command(line[1:].strip())


def is_for_a_plugin(line: str) -> bool:
    """Any plugin may add a / command, so every one that the chat box does not know counts."""
    line = line.strip()
    if line.startswith("@"):
        return split_word(line[1:])[0].lower() in _PLUGINS
    try:
        return line.startswith("/") and isinstance(action_of_line(line), Command)
    except ActionRefused:
        return True


def _usage(forms: list[str]) -> str:
    return f"this command is written {', or '.join(forms)}"


def _allegiance_command(text: str) -> str | None:
    """The command that the text may begin with, even if it is cut short or misspelt."""
    word = split_word(text)[0].lower()[:20]
    shortened = [each for each in _ALLEGIANCE_COMMANDS if len(word) > 1 and each.startswith(word)]
    misspelt = difflib.get_close_matches(word, _ALLEGIANCE_COMMANDS, n=1, cutoff=0.75)
    return next(iter(shortened + misspelt), None)
