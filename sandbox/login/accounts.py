"""Accounts, and the making of their characters."""

import hashlib
import hmac
from collections import deque
from math import inf
from random import Random

import attrs

from portalspace.net import messages as m
from portalspace.net.names import CreationResult
from portalspace.sandbox.login.creation import make_character
from portalspace.sandbox.model.ground import standing_place
from portalspace.sandbox.model.things import Player, Realm
from portalspace.sandbox.worlds.layouts import Layout

MAX_ACCOUNTS = 100_000
MAX_CHARACTERS = 11
MAX_NAME = 64
RESTORE_TIME = 3600.0

_ATTRIBUTE_RANGE = range(10, 101)
_ATTRIBUTE_POINTS = 330


@attrs.define(eq=False)
class Account:
    name: str
    digest: bytes = attrs.field(repr=False)
    received: deque[m.ClientMessage | m.Unknown]
    characters: list[Player] = attrs.Factory(list)
    banned_until: float = -inf
    deleted_at: dict[int, float] = attrs.Factory(dict)
    """By GUID, for the characters that can still be restored."""

    def accepts(self, digest: bytes) -> bool:
        return hmac.compare_digest(self.digest, digest)


class Accounts:
    def __init__(self, realm: Realm, layout: Layout) -> None:
        self._realm = realm
        self._layout = layout
        self._start = realm.settings.start and standing_place(realm.geometry, realm.settings.start)
        self._salt = Random(f"salt {realm.settings.seed}").randbytes(16)
        self.by_name: dict[str, Account] = {}

    def digest(self, password: str) -> bytes:
        """Keeps passwords out of memory dumps and reports. It is too quick to resist guessing."""
        return hashlib.blake2b(password.encode(), digest_size=16, salt=self._salt).digest()

    def add(self, name: str, digest: bytes) -> Account:
        account = Account(name.lower(), digest, deque(maxlen=self._realm.settings.message_history))
        self.by_name[account.name] = account
        return account

    def find_or_add(self, name: str, digest: bytes) -> Account | None:
        settings = self._realm.settings
        if account := self.by_name.get(name.lower()):
            return account
        blank = not name or digest == self.digest("")
        if blank or not settings.create_accounts or len(self.by_name) >= MAX_ACCOUNTS:
            return None
        account = self.add(name, digest)
        if settings.starter_character:
            form = m.CharacterCreate(account=account.name, name=name.capitalize())
            self.create(account, form, ready_made=True)
        return account

    def create(
        self, account: Account, form: m.CharacterCreate, *, ready_made: bool = False
    ) -> CreationResult:
        points = form.attributes
        if form.name.lower() in self._realm.characters:
            return CreationResult.NAME_IN_USE
        if not (form.name.strip() and form.name.isprintable() and len(form.name) <= MAX_NAME):
            return CreationResult.NAME_BANNED
        fair = sum(points) <= _ATTRIBUTE_POINTS and all(p in _ATTRIBUTE_RANGE for p in points)
        if not fair or len(account.characters) >= MAX_CHARACTERS:
            return CreationResult.CORRUPT
        home = self._start or self._layout.home(len(self._realm.characters))
        account.characters.append(make_character(self._realm, form, home, ready_made=ready_made))
        return CreationResult.OK

    def delete(self, account: Account, player: Player) -> None:
        """Its name is free at once. It stays in the realm, whose count gives the next GUID."""
        characters = self._realm.characters
        characters[_grave(player)] = characters.pop(player.name.lower())
        account.deleted_at[player.guid] = self._realm.now

    def restore(self, account: Account, player: Player) -> CreationResult:
        characters = self._realm.characters
        if player.name.lower() in characters:
            return CreationResult.NAME_IN_USE
        characters[player.name.lower()] = characters.pop(_grave(player))
        del account.deleted_at[player.guid]
        return CreationResult.OK

    def forget_the_deleted(self, account: Account) -> None:
        for player in list(account.characters):
            if account.deleted_at.get(player.guid, inf) + RESTORE_TIME < self._realm.now:
                account.characters.remove(player)
                del account.deleted_at[player.guid]


def _grave(player: Player) -> str:
    """A key that no name can equal."""
    return f"\n{player.guid}"
