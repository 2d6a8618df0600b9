"""Keeps passwords out of whatever is shown or stored."""

import re

# ACE's account commands. It takes either prefix, in any letter case, and `sudo` before them.
# `client.command` also takes them with no prefix.
_COMMAND = re.compile(
    r"[@/\s]*+(?:sudo\s[@/\s]*+)?(?:passwd|accountcreate|set-accountpassword)\s",
    re.IGNORECASE,
)


def hide_passwords(line: str) -> str:
    """The line, with stars for the arguments if it is a command that takes a password."""
    command = _COMMAND.match(line)
    return line if command is None else command[0] + "*" * (len(line) - command.end())


class Password(str):
    """A string whose `repr` hides it, so that a traceback with local variables cannot show it."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "<password>"


def concealed(password: str) -> str:
    """Whatever is not a string is left for a validator to refuse."""
    return Password(password) if isinstance(password, str) else password
