"""What a journal stores in place of a value that may hold a password.

A stand-in is refused if the real value was, and otherwise has its length.
"""

from typing import Any

import attrs

from portalspace.actors.features.chat.actions import Command
from portalspace.actors.features.sending import Send
from portalspace.net.messages import Talk, Unknown, encode
from portalspace.net.passwords import (
    hide_arguments,
    hide_body,
    hide_passwords,
    holds_password,
    is_password,
)

PASSWORD = "<password>"
"""A replay logs in with this, and a line that was the real password is recorded as this."""


def censored(password: str, value: Any) -> Any:
    text = getattr(value, "text", None)
    if isinstance(value, Send):
        if is_password(text, password):
            return Send(Talk(PASSWORD))
        # No actor reads the body of an `Unknown`, which may be a malformed account command.
        data = encode(value.message)
        is_secret = isinstance(value.message, Unknown) or holds_password(data, password)
        return Send(hide_body(data)) if is_secret else value
    if not (isinstance(text, str) and attrs.has(type(value))):
        return value
    if is_password(text, password):
        hidden = PASSWORD
    elif isinstance(value, Command):
        hidden = hide_arguments(text, password)
    else:
        hidden = hide_passwords(text)
    return value if hidden == text else attrs.evolve(value, text=hidden)
