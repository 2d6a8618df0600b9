"""Everything that portalspace raises. Each error's text is one line that names the cause."""

import copy
import enum
from typing import TYPE_CHECKING, ClassVar

from portalspace.net.names import ErrorCode, TextErrorCode
from portalspace.world.navigation.route import Why
from portalspace.world.position import Position

if TYPE_CHECKING:  # It would load every message, even for `portalspace --help`.
    from portalspace.actors.entity import Entity

_CODES: dict[int, int] = {code: code for code in (*TextErrorCode, *ErrorCode)}


class Error(Exception):
    """The base of all of them. `exit_code` is what the command line exits with."""

    exit_code = 6


class ConfigError(Error):
    """A setting or an input file is wrong."""

    exit_code = 3


class CharacterNotFound(ConfigError):
    """The account has no such character."""


class CreationRefused(ConfigError):
    """The server would not create the character."""


class CredentialError(Error):
    """The account or its password is missing, wrong or banned."""

    exit_code = 4


class ConnectionFailed(Error):
    """There is no connection. Unless it is `permanent`, a later try may get one."""

    exit_code = 5

    def __init__(self, reason: str, *, permanent: bool = False) -> None:
        super().__init__(reason)
        self.permanent = permanent


class LoginRefused(ConnectionFailed):
    """The server answered, and said no."""


class ServerSilent(ConnectionFailed):
    """No login attempt was answered."""


class ConnectionLost(ConnectionFailed):
    """The link died, or the server ended the session."""


class Displaced(ConnectionFailed):
    """Someone else logged in to the account."""


class RuntimeFailure(Error):
    """Something failed inside this client. Other clients in the process carry on."""


class HostDetached(RuntimeFailure):
    """A host kept failing, or fell too far behind, and gets no more events."""


class FellBehind(Error):
    """An event stream was read too slowly. Reading on gives the events that it still holds."""

    def __init__(self, missed: int) -> None:
        super().__init__(f"the reader fell behind and missed {missed} events")
        self.missed = missed


class Fate(enum.StrEnum):
    """What became of a failed action's request, and so whether it is safe to try again."""

    NOT_SENT = "not sent"
    REFUSED = "refused"
    UNKNOWN = "unknown"


class ActionError(Error):
    """An action did not succeed. `partial` is what it had achieved by then, if anything."""

    fate = Fate.UNKNOWN
    partial: object = None

    def __init__(self, reason: str, *, fate: Fate | None = None) -> None:
        super().__init__(reason)
        self.fate = fate or self.fate

    def ending(self, sent: bool, partial: object) -> "ActionError":
        """A copy with no traceback, as the outcome of an action that had got so far."""
        error = copy.copy(self)
        error.fate, error.partial = Fate.UNKNOWN if sent else Fate.NOT_SENT, partial
        return error


class ActionRefused(ActionError):
    """The game said no. `code` is the server's own number for the reason, if it gave one.

    A number that ACE defines is an `ErrorCode` or a `TextErrorCode`. The commonest reasons have
    subclasses of their own.
    """

    fate = Fate.NOT_SENT
    _codes: ClassVar[tuple[int, ...]] = ()

    def __init__(self, reason: str, code: int | None = None) -> None:
        super().__init__(reason)
        self.code = None if code is None else _CODES.get(code, code)

    def ending(self, sent: bool, partial: object) -> ActionError:
        kinds = (kind for kind in type(self).__subclasses__() if self.code in kind._codes)
        kind = next(kinds, None)
        error = kind(str(self), self.code) if kind else copy.copy(self)
        error.fate, error.partial = Fate.REFUSED if sent else Fate.NOT_SENT, partial
        return error


class PartlyDone(ActionRefused):
    """The game did some of what was asked, which `partial` holds, and refused the rest."""


class CharacterDead(ActionRefused):
    """The character was dead, or died before the action's end."""

    _codes = (ErrorCode.DEAD,)


class TooBusy(ActionRefused):
    """The character was still doing something else. A later try may work."""

    _codes = (ErrorCode.YOURE_TOO_BUSY,)


class TooHeavy(ActionRefused):
    """The character cannot carry that much more."""

    _codes = (ErrorCode.YOU_ARE_TOO_ENCUMBERED,)


class OutOfRange(ActionRefused):
    """The target is too far away for the missile or the spell."""

    _codes = (ErrorCode.MISSILE_OUT_OF_RANGE, ErrorCode.MAGIC_TARGET_OUT_OF_RANGE)


class OutOfAmmunition(ActionRefused):
    """The last arrow has been shot, or none is equipped."""

    _codes = (ErrorCode.YOU_ARE_OUT_OF_AMMUNITION,)


class SkillCheckFailed(ActionRefused):
    """A heal, a lockpick or a tinkering failed by chance, and what it used is spent."""


class SpellFizzled(ActionRefused):
    """The cast failed by chance, or was disrupted. Another try may work."""

    _codes = (ErrorCode.YOUR_SPELL_FIZZLED,)


class SpellResisted(ActionRefused):
    """The spell was cast, and its target resisted it."""


class MissingComponents(ActionRefused):
    """The character lacks some of the spell's components."""

    _codes = (ErrorCode.YOU_DONT_HAVE_ALL_THE_COMPONENTS,)


class NotEnoughMana(ActionRefused):
    """The character, or the item that would cast the spell, has too little mana."""

    _codes = (ErrorCode.YOU_DONT_HAVE_ENOUGH_MANA_TO_CAST, ErrorCode.ITEM_DOESNT_HAVE_ENOUGH_MANA)


class ActionTimedOut(ActionError):
    """The game did not finish the action by its deadline."""

    def ending(self, sent: bool, partial: object) -> ActionError:
        error = super().ending(sent, partial)
        error.args = (f"{self}; {'its outcome is unknown' if sent else 'it was never sent'}",)
        return error


class ActionCrashed(ActionError):
    """The action's own code raised an exception, which is in the log. The session goes on."""


class Blocked(ActionError):
    """A walk got no nearer to its goal.

    `obstacle` is the entity in the way, such as a shut door. It is None for a wall, a slope, a
    drop or scenery.
    """

    def __init__(self, reason: str, obstacle: "Entity | None" = None) -> None:
        super().__init__(reason)
        self.obstacle = obstacle


class NoRoute(ActionError):
    """No way leads to the goal. `nearest` is the closest to it that the search came, if any."""

    def __init__(
        self, text: str, reason: Why = Why.WALLED_OFF, nearest: Position | None = None
    ) -> None:
        super().__init__(text)
        self.reason, self.nearest = reason, nearest


class TargetGone(ActionError):
    """What the action was aimed at is no longer there."""

    fate = Fate.NOT_SENT


class NotInWorld(ActionError):
    """The session had not entered the world, or ended before the action did."""

    fate = Fate.NOT_SENT


def first_of(error: BaseException) -> BaseException:
    """The error itself, or the first one inside however many groups."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error
