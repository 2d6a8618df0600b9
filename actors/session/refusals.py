"""What a server's refusal means, which depends on how far the login had got."""

from portalspace.actors.errors import (
    ConnectionLost,
    CredentialError,
    Displaced,
    Error,
    LoginRefused,
)
from portalspace.net.messages import AccountBanned, BootAccount, CharacterError
from portalspace.net.names import CharacterErrorCode as Code
from portalspace.net.names import describe_character_error

Refusal = AccountBanned | BootAccount | CharacterError

# Our own half-open or closing session causes these refusals, so a later try will succeed.
PASSING_AT_LOGIN = (Code.LOGON, Code.SERVER_CRASH1)
PASSING_AT_ENTRY = (
    Code.ENTER_GAME_CHARACTER_IN_WORLD,
    Code.ENTER_GAME_CHARACTER_IN_WORLD_SERVER,
    Code.ENTER_GAME_CHARACTER_LOCKED,
)

_BAD_ACCOUNT = (Code.ACCOUNT_INVALID, Code.ACCOUNT_DOESNT_EXIST)
_BAD_CHARACTER = (
    Code.ENTER_GAME_CHARACTER_NOT_OWNED,
    Code.ENTER_GAME_OLD_CHARACTER,
    Code.ENTER_GAME_CORRUPT_CHARACTER,
)


def error_for(refusal: Refusal, *, in_world: bool) -> Error:
    match refusal:
        case AccountBanned(seconds=seconds, reason=reason):
            why = f": {reason.strip(' -')}" if reason else ""
            # The original client takes a count of 0 or less, read as signed, for no end at all.
            length = f"for {seconds} s more" if 0 < seconds < 2**31 else "permanently"
            return LoginRefused(f"the account is banned {length}{why}", permanent=True)
        case BootAccount(reason=reason):
            why = f" {reason.strip()}" if reason else ""
            if in_world:
                return ConnectionLost(f"the server ended the session{why}")
            # ACE gives no code for a wrong password, only this sentence.
            if "password" in why:
                return CredentialError("the server says that the password is wrong")
            return LoginRefused(f"the server refused the login{why}", permanent=True)
        case CharacterError(error=code):
            return _error_for_code(code, in_world)


def _error_for_code(code: int, in_world: bool) -> Error:
    words = describe_character_error(code)
    if in_world and code == Code.LOGON:
        return Displaced("another login to the account has replaced this one")
    if in_world:
        return ConnectionLost(f"the server ended the session: {words}")
    if code in _BAD_ACCOUNT:
        return CredentialError(f"the server refused the account: {words}")
    return LoginRefused(f"the server refused the login: {words}", permanent=code in _BAD_CHARACTER)
