"""Finds the server's reason for a failure, which comes apart from the failure itself."""

from portalspace.actors.character.procedure import Doer
from portalspace.actors.errors import ActionRefused
from portalspace.actors.events.chat import Notice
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

# The server sends good news, and news of what others do, as errors too.
_NEWS = frozenset(
    {
        E.I_TELEPORTED,
        E.LIFESTONE_MAGIC_PROTECTS_YOU,
        E.PORTAL_ENERGY_PROTECTS_YOU,
        E.TRADE_CLOSED,
        E.TRADE_COMPLETE,
        E.TURBINE_CHAT_IS_ENABLED,
        E.YOU_ARE_NON_PK_AGAIN,
        E.YOU_ARE_NOW_PK_LITE,
        E.YOU_ARE_PK_AGAIN,
        E.YOU_HAVE_SUCCEEDED_TRANSFERRING_ATTRIBUTES,
        E.YOU_SUCCESSFULLY_LINK_WITH_LIFESTONE,
        E.YOU_SUCCESSFULLY_LINK_WITH_PORTAL,
        T.AFK,
        T.CANNOT_UNTRAIN_X_SKILL_BUT_RECOVERED_XP,
        T.X_IS_NOW_CLOSED_FELLOWSHIP,
        T.X_IS_NOW_LEADER_OF_FELLOWSHIP,
        T.X_IS_NOW_OPEN_FELLOWSHIP,
        T.YOU_HAVE_ENTERED_THE_X_CHANNEL,
        T.YOU_HAVE_LEFT_THE_X_CHANNEL,
        *(code for code in T if "SUCCEEDED" in code.name or "AFFECT_YOU" in code.name),
    }
)
_NEWS_WORDS = ("accepted the offer", "items are being traded", "chat privileges")
GAGGED = "you have been gagged"


def complaint(me: Doer, *phrases: str) -> Notice | None:
    """The latest sign that a deed failed: an error, or a line with one of the `phrases`."""
    for notice in reversed(me.heard(Notice)):
        if _is_complaint(notice) or any(phrase in notice.text for phrase in phrases):
            return notice
    return None


def _is_complaint(notice: Notice) -> bool:
    if notice.kind == "transient":
        return not any(words in notice.text for words in (*_NEWS_WORDS, GAGGED))
    return notice.kind == "error" and notice.code not in _NEWS and notice.code not in CHAT_FAILURES


def refusal(me: Doer, otherwise: str, code: int = 0) -> ActionRefused:
    """The error for a failure, in the server's words if it had any. `code` came with it."""
    notice = complaint(me)
    if notice is not None and (notice.code is None or not code):
        return ActionRefused(notice.text, code or notice.code)
    return ActionRefused(describe_error(code), code) if code else ActionRefused(otherwise)


def last_line(me: Doer, otherwise: str) -> ActionRefused:
    """As `refusal`, for the handlers that give their reason as an ordinary line."""
    lines = [each.text for each in me.heard(Notice) if each.kind in ("broadcast", "fellowship")]
    return refusal(me, lines[-1] if lines else otherwise)
