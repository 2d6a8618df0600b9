"""Keeps passwords out of whatever is shown or stored."""

import re

from portalspace.net.messages.base import ACTION_OPCODE

# ACE's account commands. It takes either prefix, in any letter case, and `sudo` before them.
# `client.command` also takes them with no prefix.
_COMMAND = re.compile(
    r"[@/\s]*+(?:sudo\s[@/\s]*+)?(?:passwd|accountcreate|set-accountpassword)\s",
    re.IGNORECASE,
)

_SHORTEST_BARE = 6
"""A shorter password would be found by chance among a message's numbers."""


def hide_passwords(line: str) -> str:
    """The line, with stars for the arguments if it is a command that takes a password."""
    command = _COMMAND.match(line)
    return line if command is None else command[0] + "*" * (len(line) - command.end())


def hide_arguments(command: str, password: str) -> str:
    """Like `hide_passwords`, but also for a misspelt command that is given this password."""
    name, *rest = re.split(r"(?<=\S\s)", command, maxsplit=1)
    arguments = "".join(rest)
    if password and re.search(rf"(?<!\w){re.escape(password)}(?!\w)", arguments):
        return name + "*" * len(arguments)
    return hide_passwords(command)


def hide_body(message: bytes) -> bytes:
    """A client's message, with stars for all that follows its opcode and subtype."""
    head = 12 if int.from_bytes(message[:4], "little") == ACTION_OPCODE else 4
    return message[:head].ljust(len(message), b"*")


def holds_password(message: bytes, password: str) -> bool:
    """Whether it is anywhere in a message. A short one counts only as a whole field of text."""
    sought = password.encode()
    if len(sought) < _SHORTEST_BARE:
        sought = len(sought).to_bytes(2, "little") + sought
    return bool(password) and sought in message


def is_password(text: object, password: str) -> bool:
    """Whether a line is the password, as when one is piped to the wrong program."""
    # A user's subclass of `str` must not be able to fail the guard, or get past it.
    return isinstance(text, str) and str.strip(text) == password.strip()


class Password(str):
    """A string whose `repr` hides it, so that a traceback with local variables cannot show it."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "<password>"


def concealed(password: str) -> str:
    """Whatever is not a string is left for a validator to refuse."""
    return Password(password) if isinstance(password, str) else password
