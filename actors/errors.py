"""Everything that portalspace raises. Each error's text is one line that names the cause."""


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


class ActionError(Error):
    """An action did not succeed."""


class ActionRefused(ActionError):
    """The game said no. `code` is the server's own number for the reason, if it gave one."""

    def __init__(self, reason: str, code: int | None = None) -> None:
        super().__init__(reason)
        self.code = code


class ActionTimedOut(ActionError):
    """The game did not finish the action by its deadline."""


class TargetGone(ActionError):
    """What the action was aimed at is no longer there."""


class NotInWorld(ActionError):
    """The session had not entered the world, or ended before the action did."""


def first_of(error: BaseException) -> BaseException:
    """The error itself, or the first one inside however many groups."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error
