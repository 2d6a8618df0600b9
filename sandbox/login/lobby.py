"""The character list: data files, making and deleting characters, and entering the world."""

from collections.abc import Callable

from portalspace.net import messages as m
from portalspace.net.names import CharacterErrorCode, CreationResult
from portalspace.sandbox.login.accounts import MAX_CHARACTERS, Account, Accounts
from portalspace.sandbox.login.session import Phase, ServerSession
from portalspace.sandbox.model.tables import TABLES
from portalspace.sandbox.model.things import Player, Realm
from portalspace.sandbox.play import presence
from portalspace.sandbox.schedule import Routine
from portalspace.sandbox.worlds.layouts import Layout
from portalspace.world.dat.geometry import DatGeometry
from portalspace.world.rules.creation import SKILL_COUNT, Answer

_PING_INTERVAL = 100.0
# How many patches the final portal, cell and language files have had, by their type and id.
_PORTAL, _CELL, _LANGUAGE = (0, 1), (1, 2), (1, 3)
_PATCHES = {_PORTAL: (2072,), _CELL: (982, 0), _LANGUAGE: (994,)}
_REFUSALS = {
    Answer.NAME_BANNED: CreationResult.NAME_BANNED,
    Answer.BUILD_REFUSED: CreationResult.CORRUPT,
}


class Lobby:
    def __init__(
        self,
        realm: Realm,
        layout: Layout,
        accounts: Accounts,
        end: Callable[[ServerSession, m.ServerMessage], None],
    ) -> None:
        self._realm = realm
        self._layout = layout
        self._accounts = accounts
        self._end = end

    def welcome(self, session: ServerSession) -> None:
        session.phase = Phase.CHOOSING_CHARACTER
        self._list_characters(session)
        session.send(m.DDDInterrogation())
        session.tasks.start(_ping(session))

    def handle(self, session: ServerSession, account: Account, message: m.ClientMessage) -> None:
        match message:
            case m.DDDInterrogationResponse():
                self._check_data_files(session, message.files)
            case m.CharacterCreate() if message.account == account.name:
                self._create(session, account, message)
            case m.CharacterDeleteRequest():
                self._delete(session, account, message)
            case m.CharacterRestore():
                self._restore(session, account, message.guid)
            case m.CharacterEnterWorldRequest():
                session.send(m.CharacterEnterWorldServerReady())
            case m.CharacterEnterWorld():
                self._enter(session, account, message)

    def _list_characters(self, session: ServerSession) -> None:
        assert session.account
        account, settings = session.account, self._realm.settings
        self._accounts.forget_the_deleted(account)
        session.send(
            _roster(account),
            m.ServerName(
                connections=len(self._realm.online),
                max_connections=settings.max_sessions,
                name=settings.name,
            ),
        )

    def _check_data_files(self, session: ServerSession, files: tuple[m.DatIterations, ...]) -> None:
        """A world that has no files takes any. One that has takes the game's final ones too."""
        patches: dict[tuple[int, int], tuple[int, ...]] = {}
        if isinstance(geometry := self._realm.geometry, DatGeometry):
            patches |= _PATCHES
            patches[_PORTAL] += (geometry.portal_file.iteration(),)
            patches[_CELL] += (geometry.cell_file.iteration(),)
        if all(f.total in patches.get((f.file_type, f.file_id), (f.total,)) for f in files):
            session.send(m.DDDEndDDD())
        else:
            self._end(session, m.BootAccount(" because your data files differ from the server's"))

    def _create(self, session: ServerSession, account: Account, form: m.CharacterCreate) -> None:
        flaw = TABLES.flaw_in(form) if self._realm.settings.harsh else None
        if flaw and flaw.answer is not Answer.DISCONNECTION:
            if flaw.answer is not Answer.SILENCE:
                session.send(m.CharacterCreateResponse(_REFUSALS[flaw.answer]))
            return
        if len(form.skills) != SKILL_COUNT:
            self._end(session, m.BootAccount(" because your client's list of skills is wrong"))
            return
        result, entry = self._accounts.create(account, form), None
        if result is CreationResult.OK:
            entry = m.CharacterEntry(account.characters[-1].guid, form.name)
        session.send(m.CharacterCreateResponse(result, entry))

    def _delete(
        self, session: ServerSession, account: Account, request: m.CharacterDeleteRequest
    ) -> None:
        player = next(iter(_last_played_first(account)[request.slot :]), None)
        if player is None or request.account != account.name or player.guid in account.deleted_at:
            session.send(m.CharacterError(CharacterErrorCode.DELETE))
        else:
            self._accounts.delete(account, player)
            session.send(m.CharacterDelete(), _roster(account))

    def _restore(self, session: ServerSession, account: Account, guid: int) -> None:
        player = next((each for each in account.characters if each.guid == guid), None)
        if player and guid not in account.deleted_at:
            session.send(m.CharacterError(CharacterErrorCode.ENTER_GAME_CHARACTER_NOT_OWNED))
        elif player:
            result = self._accounts.restore(account, player)
            entry = m.CharacterEntry(guid, player.name) if result is CreationResult.OK else None
            session.send(m.CharacterCreateResponse(result, entry))

    def _enter(
        self, session: ServerSession, account: Account, request: m.CharacterEnterWorld
    ) -> None:
        player = next((each for each in account.characters if each.guid == request.guid), None)
        if player is None or request.account != account.name or player.guid in account.deleted_at:
            session.send(m.CharacterError(CharacterErrorCode.ENTER_GAME_CHARACTER_NOT_OWNED))
        elif player.placed:
            session.send(m.CharacterError(CharacterErrorCode.ENTER_GAME_CHARACTER_IN_WORLD))
        else:
            self._layout.prepare_for(player)
            session.attach(player)
            player.when_gone = lambda: self._welcome_back(session)
            presence.enter(player)

    def _welcome_back(self, session: ServerSession) -> None:
        session.detach()
        if session.phase is Phase.CHOOSING_CHARACTER:
            session.send(m.CharacterLogOff())
            self._list_characters(session)


def _last_played_first(account: Account) -> list[Player]:
    return sorted(account.characters, key=lambda each: -each.entered_at)


def _roster(account: Account) -> m.CharacterList:
    """ACE marks a character that is being deleted, but gives no useful count of seconds."""
    entries = tuple(
        m.CharacterEntry(each.guid, each.name, int(each.guid in account.deleted_at))
        for each in _last_played_first(account)
    )
    return m.CharacterList(characters=entries, slots=MAX_CHARACTERS, account=account.name)


def _ping(session: ServerSession) -> Routine:
    while True:
        yield _PING_INTERVAL
        if session.phase is Phase.CHOOSING_CHARACTER:
            session.send(m.PingResponse())
