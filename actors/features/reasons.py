"""Finds the server's reason for a failure, which comes apart from the failure itself."""

from portalspace.actors.character.procedure import Context
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.chat.events import Notice
from portalspace.net.names import ErrorCode as E
from portalspace.net.names import TextErrorCode as T
from portalspace.net.names import describe_error

CHAT_FAILURES = frozenset(
    {
        E.CHARACTER_NOT_AVAILABLE,
        E.THAT_CHANNEL_DOESNT_EXIST,
        E.YOU_ARE_NOT_IN_ALLEGIANCE,
        E.YOU_CANT_USE_THAT_CHANNEL,
        E.YOU_DO_NOT_BELONG_TO_A_FELLOWSHIP,
        E.YOU_DO_NOT_HAVE_AUTHORITY_IN_ALLEGIANCE,
        T.MESSAGE_BLOCKED_X,
        T.YOU_ARE_NOT_LISTENING_TO_X_CHANNEL,
        T.YOU_MUST_WAIT_X_BEFORE_COMMUNICATING,
    }
)
"""These answer speech, which goes on beside whatever else the character is doing."""

_NEWS_WORDS = ("accepted the offer", "items are being traded", "chat privileges")
GAGGED = "you have been gagged"


def complaint(me: Context, *phrases: str) -> Notice | None:
    """The latest sign that a deed failed: an error, or a line with one of the `phrases`."""
    for notice in reversed(me.heard(Notice)):
        if _is_complaint(notice) or any(phrase in notice.text for phrase in phrases):
            return notice
    return None


def _is_complaint(notice: Notice) -> bool:
    if notice.kind == "transient":
        return not any(words in notice.text for words in (*_NEWS_WORDS, GAGGED))
    return notice.kind == "error" and notice.code not in CHAT_FAILURES


def refusal(me: Context, otherwise: str, code: int = 0) -> ActionRefused:
    """The error for a failure, in the server's words if it had any. `code` came with it."""
    notice = complaint(me)
    if notice is not None and (notice.code is None or not code):
        return ActionRefused(notice.text, code or notice.code)
    return ActionRefused(describe_error(code), code) if code else ActionRefused(otherwise)


def last_line(me: Context, otherwise: str) -> ActionRefused:
    """As `refusal`, for the handlers that give their reason as an ordinary line."""
    lines = [each.text for each in me.heard(Notice) if each.kind in ("broadcast", "fellowship")]
    return refusal(me, lines[-1] if lines else otherwise)
