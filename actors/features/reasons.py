"""Finds the server's reason for a failure, which comes apart from the failure itself."""

from portalspace.actors.character.context import Context
from portalspace.actors.errors import ActionRefused, SkillCheckFailed, SpellFizzled, TooHeavy
from portalspace.actors.features.chat.events import Notice
from portalspace.net.names import describe_error

# Servers give these reasons as words alone.
_KINDS: dict[str, type[ActionRefused]] = {
    "too encumbered": TooHeavy,
    "more than you can carry": TooHeavy,
    "You fail to heal ": SkillCheckFailed,
    "You have failed to pick the lock": SkillCheckFailed,
    "disrupted spell casting": SpellFizzled,
}


def refused_by(notice: Notice, code: int = 0) -> ActionRefused:
    kind = next((kind for words, kind in _KINDS.items() if words in notice.text), ActionRefused)
    return kind(notice.text.strip(), code or notice.code)


def bars_olthoi(notice: Notice) -> bool:
    """ACE keeps Olthoi out of trades and fellowships with an ordinary line, and no error."""
    return "Olthoi" in notice.text and ("trade" in notice.text or "fellowship" in notice.text)


def complaint(me: Context, *phrases: str) -> Notice | None:
    """The latest sign that the request failed: an error, or a line with one of the `phrases`."""
    for notice in reversed(me.heard(Notice)):
        if notice.kind in ("transient", "error") or any(each in notice.text for each in phrases):
            return notice
    return None


def refusal(me: Context, otherwise: str, code: int = 0) -> ActionRefused:
    """The error for a failure, in the server's words if it had any. `code` came with it."""
    notice = complaint(me)
    if notice is not None and (notice.code is None or not code):
        return refused_by(notice, code)
    return ActionRefused(describe_error(code), code) if code else ActionRefused(otherwise)


def check_reply(me: Context, *good: str) -> None:
    """For the handlers that answer with one line either way. A `good` phrase means success."""
    if not any(words in line.text for line in me.replies(Notice) for words in good):
        raise last_reply(me, "The server ignored the request.")


def last_reply(me: Context, otherwise: str) -> ActionRefused:
    """As `refusal`, for the handlers that give their reason at once, as an ordinary line."""
    lines = [each.text for each in me.replies(Notice) if each.kind in ("broadcast", "fellowship")]
    return refusal(me, lines[-1] if lines else otherwise)
