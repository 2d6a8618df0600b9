"""Who logs in, and as which character."""

from typing import Literal

import attrs

from portalspace.actors.errors import CharacterNotFound, ConfigError, CredentialError
from portalspace.classes import frozen
from portalspace.net.messages import (
    CharacterCreate,
    CharacterEntry,
    DatIterations,
    UnreadableText,
    check_text,
)
from portalspace.net.passwords import concealed
from portalspace.net.transport import ClientConnection
from portalspace.net.transport.client import LINK_TIMEOUT

FIRST_PLAYER_GUID = 0x5000_0000

# The type and the id by which the wire names the portal file and the cell file.
_DATA_FILES = (0, 1), (1, 2)


@frozen
class Login:
    """`character` is a name, a GUID or an index from the oldest; without one, `create` or else 0.

    `create` names a character to make if the account lacks it.
    """

    account: str
    password: str = attrs.field(repr=False, converter=concealed)
    character: str | int | None = None
    create: str | None = None
    enter_world: bool = True
    link_timeout: float = LINK_TIMEOUT
    iterations: tuple[int, ...] = ()
    """The versions of the portal file and the cell file, if the client has them."""
    build: CharacterCreate | None = None
    """What `create` makes, if not the usual character."""
    errand: Literal["delete", "restore"] | None = None
    """What to do with `character`, in a login that does not enter the world."""

    @property
    def data_files(self) -> tuple[DatIterations, ...]:
        """What the server is told of them. Naming none suits every server."""
        return tuple(
            DatIterations(file_type=file_type, file_id=file_id, runs=(-total, 1) if total else ())
            for (file_type, file_id), total in zip(_DATA_FILES, self.iterations, strict=False)
        )

    def validate(self) -> None:
        if not self.account.strip():
            raise CredentialError("the account name is empty")
        if not self.password:
            raise CredentialError("the password is empty")
        if not self.link_timeout > 0:
            raise ConfigError(f"the link timeout must be positive, not {self.link_timeout}")
        try:
            ClientConnection(self.account, self.password, now=0.0)
        except ValueError as error:
            raise CredentialError(str(error)) from None
        if self.create is not None:
            _check_name(self.create)
        # These steps repeat the name in a message that ACE reads as ASCII.
        if (self.enter_world or self.create or self.errand) and not self.account.isascii():
            raise CredentialError(
                f"the account name {self.account!r} is not ASCII, so it cannot enter the world"
            )

    def must_create(self, characters: tuple[CharacterEntry, ...]) -> bool:
        return self.create is not None and _find(self.create, characters) is None

    def choose(self, characters: tuple[CharacterEntry, ...]) -> CharacterEntry:
        wanted = self.create if self.character is None else self.character
        if self.errand is None or wanted is None:
            return playable(wanted, characters, self.account)
        # If none by that name is in need of the errand, it has been run already.
        due = tuple(c for c in characters if bool(c.delete_seconds) == (self.errand == "restore"))
        found = _find(wanted, due) or _find(wanted, characters)
        return found or playable(wanted, characters, self.account)


def playable(
    wanted: str | int | None, characters: tuple[CharacterEntry, ...], account: str
) -> CharacterEntry:
    """Raises CharacterNotFound."""
    available = [entry for entry in characters if not entry.delete_seconds]
    chosen = next(iter(available), None) if wanted is None else _find(wanted, characters)
    if chosen in available:
        assert chosen is not None
        return chosen
    if chosen is not None:
        raise CharacterNotFound(f"{chosen.name} is being deleted")
    if not available:
        raise CharacterNotFound(
            f"account {account!r} has no characters; name one with --create or create="
        )
    names = ", ".join(entry.name for entry in available)
    raise CharacterNotFound(f"account {account!r} has no character {wanted!r}; it has {names}")


def _check_name(name: str) -> None:
    if not name.strip():
        raise ConfigError("the new character's name is empty")
    try:
        check_text(name)
    except UnreadableText as error:
        raise ConfigError(f"cannot name a character {name!r}: {error}") from None


def _find(wanted: str | int, characters: tuple[CharacterEntry, ...]) -> CharacterEntry | None:
    if isinstance(wanted, str):
        # A character that is being deleted has given up its name, so two may have the same.
        named = (c for c in characters if _plain(c.name) == _plain(wanted))
        return min(named, key=lambda c: (bool(c.delete_seconds), -c.guid), default=None)
    if wanted >= FIRST_PLAYER_GUID:
        return next((c for c in characters if c.guid == wanted), None)
    return characters[wanted] if 0 <= wanted < len(characters) else None


def _plain(name: str) -> str:
    # ACE lists a privileged account's characters with a plus sign.
    return " ".join(name.casefold().split()).removeprefix("+")
