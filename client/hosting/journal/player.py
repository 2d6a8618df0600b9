"""Plays a journal, on virtual time and with no server."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, BinaryIO, cast

from portalspace.actors.assembly import assemble
from portalspace.actors.errors import ConfigError, Error
from portalspace.actors.events.base import Event, Outcome
from portalspace.actors.game_data import GameData
from portalspace.actors.session.login import Login
from portalspace.hosting.assembly import AnyHost, Hosted
from portalspace.hosting.journal import layout
from portalspace.hosting.journal.censor import PASSWORD
from portalspace.hosting.journal.geometry import RecordedGeometry
from portalspace.hosting.journal.layout import U32, BadJournal, Header, Kind, Turn
from portalspace.hosting.journal.mirror import Mirror, Reflect, Spectator
from portalspace.hosting.journal.recorder import Recorder
from portalspace.hosting.journal.rerun import Rerun
from portalspace.hosting.options import check_step, load_dats, tables_of
from portalspace.hosting.paths import AnyPath
from portalspace.net.messages import CharacterCreate, MalformedMessage, decode_client
from portalspace.runtime import Trace
from portalspace.runtime.search import Step
from portalspace.runtime.text import printable
from portalspace.world.geometry import NO_GEOMETRY, Geometry

if TYPE_CHECKING:
    from portalspace.hosting.dats import Dats

_ENDINGS = {
    "full": "the recording stopped here, at its size limit",
    None: "the journal has no end: its program is still running, or was killed",
}


class JournalPlayer:
    """Raises BadJournal if the file's head is wrong. Later damage ends the play, with a warning."""

    def __init__(self, file: BinaryIO, dats: AnyPath | None, hosts: Iterable[AnyHost]) -> None:
        self.header = header = Header.read(file)
        self.time = 0.0
        self.warnings: list[str] = []
        self.drawn = range(0)
        """The steps that are to be kept in `diagram`."""
        self.diagram: list[Step] = []
        login, files = _login_of(header), _dats_of(header, dats)
        self.rerun = rerun = Rerun(GameData(NO_GEOMETRY))
        self._recorded = RecordedGeometry(header.has_terrain, header.methods, rerun.reader)
        geometry = self._geometry(files)
        rerun.data, dispatcher = GameData(geometry), rerun.dispatcher

        self.hosted = hosted = Hosted(dispatcher, header.account, geometry, hosts)
        hosted.crew = crew = assemble(
            dispatcher,
            hosts=map(rerun.address_of, header.hosts),
            link=rerun.address_of(f"{header.account}/link"),
            login=login,
            geometry=geometry,
            tables=tables_of(files, geometry),
            step=header.step,
            prefix=f"{header.account}/",
        )
        rerun.follow(crew)
        # What a handler raised in the run it raises again, and the Session deals with it as then.
        dispatcher.on_failure = lambda failure: None
        self._character = dispatcher.actor_at(crew.character)
        self._character.hosts.on_event = self._on_event
        self._news: list[Event] = []
        self._shown = self._character.snapshot
        self.recorder = hosted.recorder = Recorder(PASSWORD)
        self.recorder.watch(map(dispatcher.actor_at, crew.members))
        self._mirror = dispatcher.spawn(Mirror(hosted.host_addresses), "mirror")
        hosted.start(
            Spectator(hosted.outbox, header.account, passive=True), self._mirror, self._mirror
        )

        self._turns = self._read(file)
        self._next = next(self._turns, None)
        rerun.now = rerun.start = self._next.time if self._next else 0.0

    @property
    def finished(self) -> bool:
        return self._next is None

    def advance(self, seconds: float) -> None:
        until, rerun = self.time + seconds, self.rerun
        rerun.settle()
        while (turn := self._next) is not None and turn.time - rerun.start <= until:
            if rerun.steps + 1 in self.drawn:
                self._take_and_draw(turn)
            else:
                rerun.take(turn)
            self._reflect()
            self.time = max(self.time, turn.time - rerun.start)
            self._next = next(self._turns, None)
        if not self.finished:
            self.time = until
            if rerun.divergence is None:  # so that bodies on a course move on between two turns
                rerun.now = max(rerun.now, rerun.start + until)

    def stop(self) -> None:
        self._next = None

    def settle(self) -> None:
        self.rerun.settle()

    def _geometry(self, dats: "Dats | None") -> Geometry:
        match self.header.geometry:
            case "dats" if dats is not None:
                return dats.geometry
            case "sandbox":
                from portalspace.sandbox import GEOMETRY

                return GEOMETRY
            case "academy":
                from portalspace.sandbox.worlds.dats import geometry

                return geometry()
            case "recorded":
                return cast(Geometry, self._recorded)
        return NO_GEOMETRY

    def _read(self, file: BinaryIO) -> Iterator[Turn]:
        kinds: list[Kind] = []
        ending: str | None = None
        try:
            for frame in layout.read_frames(file):
                for line in frame.notes.splitlines():
                    match note := layout.parse_json(line):
                        case {"end": str(reason)}:
                            ending = reason
                        case _:
                            self._recorded.take(note)
                self.rerun.expect_events([each for (each,) in U32.iter_unpack(frame.events)])
                yield from layout.read_turns(frame.turns, kinds)
        except (BadJournal, OSError) as error:
            self.warnings.append(
                f"the journal cannot be read past step {self.rerun.steps}: {error}"
            )
        else:
            self.warnings += filter(None, [_ENDINGS.get(ending)])

    def _on_event(self, event: Event) -> None:
        self.recorder.note_event(event)
        self.rerun.note_event(event)
        if not isinstance(event, Outcome):
            self._news.append(event)

    def _reflect(self) -> None:
        snapshot = self._character.snapshot
        if self._news or snapshot is not self._shown:
            self.rerun.dispatcher.tell(self._mirror, Reflect(snapshot, tuple(self._news)))
            self._news, self._shown = [], snapshot
            self.rerun.settle()

    def _take_and_draw(self, turn: Turn) -> None:
        rerun, trace = self.rerun, Trace()
        rerun.dispatcher.observers = (trace,)
        rerun.take(turn)
        rerun.dispatcher.observers = ()
        if rerun.divergence is None:
            seen, account = trace.deliveries[0], f"{self.header.account}/"
            step = Step(
                rerun.steps,
                seen.time - rerun.start,
                "timer" if turn.kind.form is layout.Form.TIMER else "message",
                (seen.sender or "outside").removeprefix(account),
                seen.receiver.removeprefix(account),
                seen.message,
                seen.authority,
                seen.rejected,
                seen.failed,
            )
            self.diagram.append(step)


def _build_of(header: Header) -> CharacterCreate | None:
    if header.build is None:
        return None
    with contextlib.suppress(ValueError, MalformedMessage):
        if isinstance(build := decode_client(bytes.fromhex(header.build)), CharacterCreate):
            return build
    raise BadJournal("its header is damaged")


def _login_of(header: Header) -> Login:
    login = Login(
        header.account,
        PASSWORD,
        header.character,
        header.create,
        header.enter_world,
        header.link_timeout,
        tuple(header.iterations),
        _build_of(header),
    )
    try:
        check_step(header.step)
        login.validate()
    except Error:
        raise BadJournal("its header is damaged") from None
    return login


def _dats_of(header: Header, given: AnyPath | None) -> "Dats | None":
    """A folder that the journal names is read only if it is on this machine."""
    if header.dats is None:
        return None
    if given is not None:
        return load_dats(given)
    if not set(header.dats[:2]) <= set("/\\"):
        with contextlib.suppress(ConfigError, ValueError):
            return load_dats(header.dats)
    folder = printable(header.dats[:200])
    raise ConfigError(f"the run used the game's files in {folder}: name them with --dats or dats=")
