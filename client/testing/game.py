"""The sandbox and whole clients on one simulated dispatcher, with no event loop."""

import functools
import itertools
import threading
from collections.abc import Callable, Coroutine, Iterable
from typing import Any, TypeVar

from portalspace import Backoff, Client, Host, Runtime
from portalspace.api.jobs import Job
from portalspace.hosting.engines import Engine
from portalspace.hosting.links.memory import ADDRESS, MemoryLink, SandboxActor
from portalspace.runtime import Address, SimulatedDispatcher
from portalspace.sandbox import Sandbox, Settings, spot
from portalspace.sandbox.scripting import Item

T = TypeVar("T")

_PERSISTENT = Backoff(first=0.2, longest=1.0, at_first_login=True, when_displaced=True)


class Game:
    """Alice is the character under test. Bob, if he is launched, helps and gets in her way."""

    def __init__(self, dispatcher: SimulatedDispatcher, settings: Settings) -> None:
        self.dispatcher, self.server = dispatcher, Sandbox(settings)
        self.sandbox = SandboxActor.serve(self.server, dispatcher)
        engine = Engine(dispatcher, functools.partial(MemoryLink, self.sandbox), pump=lambda: None)
        self.runtime = Runtime(engine, geometry=self.server.geometry).__enter__()
        self.clients: dict[str, Client] = {}
        self.made: list[int] = []
        """The things that were made for the cases."""
        self.alice_was_removed = False
        self._logins: list[object] = []
        self._numbers = itertools.count(1)
        self._lock = threading.RLock()  # a test runs the scenarios on real threads too
        self._hosts: set[Address] = set()
        dispatcher.observers = (*dispatcher.observers, self)

    def launch(self, name: str, hosts: Iterable[Host] = (), **options: Any) -> Client:
        client = self.clients[name] = self.runtime.launch(
            ADDRESS,
            account=name.lower(),
            password="practice",
            reconnect=_PERSISTENT,
            hosts=hosts,
            **options,
        )
        self._hosts = {each for each in self.dispatcher.addresses if each.name.endswith("/host")}
        return client

    @property
    def alice(self) -> Client:
        return self.clients["Alice"]

    @property
    def bob(self) -> Client:
        return self.clients["Bob"]

    def before(self, sender: Address | None, to: Address, message: object) -> None:
        pass

    def after(self, sender: Address | None, to: Address, message: object) -> None:
        """A client's own host is the only actor that can give its coroutines news."""
        if to in self._hosts:
            with self._lock:
                self.runtime.pump()

    def start(self, coroutine: Coroutine[Any, Any, T]) -> Job[T]:
        with self._lock:
            return self.runtime.start(coroutine)

    def run_until(self, condition: Callable[[], object], seconds: float) -> bool:
        """Lets time pass until the condition holds, or for at most so long."""
        dispatcher = self.dispatcher
        end = dispatcher.now() + seconds
        dispatcher.run_until_idle()
        while not condition():
            due = dispatcher.next_due()
            if due is None or due > end:
                dispatcher.move_to(end)
                return False
            dispatcher.move_to(due)
            dispatcher.run_until_idle()
        return True

    def begin_round(self) -> None:
        self.made, self.alice_was_removed = [], False
        self._logins = [each.snapshot.session.authority for each in self.clients.values()]

    @property
    def has_new_login(self) -> bool:
        return self._logins != [each.snapshot.session.authority for each in self.clients.values()]

    @property
    def may_have_lost_evidence(self) -> bool:
        """A monster whose foe has gone heals, and a player who logs off leaves the fellowship."""
        return self.alice_was_removed or self.has_new_login

    def unique(self, word: str) -> str:
        return f"{word} {next(self._numbers)}"

    def spawn(self, template: str, east: float, north: float) -> int:
        self.made.append(self.server.spawn(template, spot(east, north)))
        return self.made[-1]

    def give(self, template: str, amount: int = 1, who: str = "Alice") -> int:
        self.made.append(self.server.give(who, template, amount))
        return self.made[-1]

    def held(self, guid: int, who: str | int = "Alice") -> Item | None:
        """The server's view of one item, if that character or container has it."""
        return next((item for item in self.server.inventory_of(who) if item.guid == guid), None)

    def amount(self, guid: int) -> int:
        item = self.held(guid)
        return item.amount if item else 0

    def health(self, creature: int) -> int:
        try:
            return self.server.health_of(creature)
        except LookupError:
            return 0
