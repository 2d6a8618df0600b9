"""pykka's inbox and future, for tasks.

pykka puts a message in its receiver's one queue as it is sent, and these do the same. So the search
tries only orders that pykka can produce, by choosing which task runs between any two sends.
"""

import inspect
import sys
import zlib
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

import pykka
from pykka._envelope import Envelope
from pykka._threading import ThreadingFutureResult
from pykka.messages import ProxyCall, ProxyGetAttr, ProxySetAttr, _ActorStop

from portalspace.runtime.search.moves import Label
from portalspace.runtime.search.programs.tasks import Task, Wait, current_task
from portalspace.runtime.search.reach import Sealed
from portalspace.runtime.search.step import Step
from portalspace.runtime.search.values import arguments, brief
from portalspace.runtime.search.violations import ScenarioError

_FROM_PROXIES = (ProxyCall, ProxyGetAttr, ProxySetAttr)


class Letter(NamedTuple):
    envelope: Envelope[Any]
    sender: str
    turn: int
    label: Label


class Inbox(Sealed):
    def __init__(self, creator: Task) -> None:
        self.scheduler = creator.scheduler
        creator.children += 1
        self.serial = zlib.crc32(f"{creator.name} {creator.children}".encode())
        self.name = "an actor that was never started"
        self.owner: Task | None = None
        self.letters: deque[Letter] = deque()
        self.answers: list[Answer] = []
        """Every answer that this actor has owed."""

    def put(self, envelope: Envelope[Any], /) -> None:
        task, scheduler = current_task(), self.scheduler
        if task is None:
            raise pykka.ActorDeadError(f"{self.name} belongs to a search")
        label = Label(f"{name_of(envelope.message)} from {task.name}")
        self.letters.append(Letter(envelope, task.name, scheduler.turns, label))
        scheduler.touch(("inbox", self.name))
        scheduler.share(envelope.message)
        if isinstance(answer := envelope.reply_to, Answer):
            task.questions += 1
            answer.name = f"{task.name} {task.questions}"
            answer.inbox, answer.question = self, envelope.message
            self.answers.append(answer)

    def get(self) -> Envelope[Any]:
        assert self.owner is not None
        assert self.owner.actor is not None
        if not self.owner.actor.actor_stopped.is_set():
            self.owner.block(Mail(self.owner, self))
        return self.letters.popleft().envelope

    def empty(self) -> bool:
        return not self.qsize()

    def qsize(self) -> int:
        self.scheduler.touch(None)
        return len(self.letters)

    def step(self, letter: Letter) -> Step:
        message = letter.envelope.message
        name, text = name_of(message), text_of(message)
        return Step(0, 0.0, "message", letter.sender, self.name, name, text=text)


class Mail(Wait):
    """An idle actor's wait for its next message."""

    def __init__(self, task: Task, inbox: Inbox) -> None:
        super().__init__(task)
        self._inbox, self._letters = inbox, inbox.letters

    def is_over(self) -> bool:
        return bool(self._letters)

    @property
    def message(self) -> Label:
        return self._letters[0].label

    @property
    def cause(self) -> int:
        return self._letters[0].turn

    def step(self) -> Step:
        return self._inbox.step(self._letters[0])


class Answer(pykka.ThreadingFuture[Any], Sealed):
    """The future of an `ask`, or one that `map`, `join` or `stop` derives from it."""

    name = ""
    inbox: Inbox | None = None
    question: object = None
    turn = -1
    was_read = False

    def __init__(self) -> None:
        pykka.Future.__init__(self)
        self._result = None

    @property
    def result(self) -> ThreadingFutureResult | None:
        return self._result

    @property
    def error(self) -> BaseException | None:
        return self._result.exc_info[1] if self._result and self._result.exc_info else None

    def get(self, *, timeout: float | None = None) -> Any:
        if self._get_hook is not None:
            return pykka.Future.get(self, timeout=timeout)
        task, expiry = current_task(), None
        if task is not None and self.inbox is not None:
            if timeout is not None:
                task.scheduler.touch(self.name)
            if not self.was_read:
                expiry = task.block(Reply(task, self, timeout))
        if self._result is None:
            error = pykka.Timeout(f"{timeout} seconds")
            if task is not None and expiry is not None:
                task.scheduler.touch(self.name)
                if expiry.early:
                    task.scheduler.guards.append(error)
            raise error
        self.was_read = True
        if self.error is not None:
            raise self.error
        return self._result.value

    def set(self, value: Any | None = None) -> None:
        self._resolve(ThreadingFutureResult(value=value))

    def set_exception(self, exc_info: Any = None) -> None:
        self._resolve(ThreadingFutureResult(exc_info=exc_info or sys.exc_info()))

    def set_get_hook(self, func: Callable[[float | None], Any]) -> None:
        pykka.Future.set_get_hook(self, func)
        if task := current_task():
            task.scheduler.share(func)

    def _resolve(self, result: ThreadingFutureResult) -> None:
        self._result = result
        if task := current_task():
            self.turn = task.scheduler.turns
            task.scheduler.touch(self.name or task.name)
            task.scheduler.share(result.value, self.error)


class Reply(Wait):
    what = "timeout"
    races = True

    def __init__(self, task: Task, answer: Answer, seconds: float | None) -> None:
        super().__init__(task, seconds)
        assert answer.inbox is not None
        self._answer, self._inbox = answer, answer.inbox

    def is_over(self) -> bool:
        return self._answer.result is not None

    @property
    def message(self) -> Label:
        return Label(f"the answer from {self._inbox.name}")

    @property
    def cause(self) -> int:
        return self._answer.turn

    @property
    def awaited(self) -> Task | None:
        return self._inbox.owner

    def explain(self) -> str:
        return f"{self._inbox.name} to answer {text_of(self._answer.question)}"

    def step(self) -> Step:
        result, error = self._answer.result, self._answer.error
        text = f"raises {error!r}" if error else f"answer {brief(result and result.value)}"
        return Step(0, 0.0, "message", self._inbox.name, self.task.name, "answer", text=text)


def name_of(message: object) -> str:
    if isinstance(message, _FROM_PROXIES):
        return ".".join(message.attr_path)
    return "stop" if isinstance(message, _ActorStop) else type(message).__name__


def text_of(message: object) -> str:
    if isinstance(message, ProxyCall):
        return f"{name_of(message)}({arguments(message.args, message.kwargs)})"
    if isinstance(message, ProxySetAttr):
        return f".{arguments((), {name_of(message): message.value})}"
    if isinstance(message, ProxyGetAttr):
        return f".{name_of(message)}"
    return "stop" if isinstance(message, _ActorStop) else brief(message)


def refuse_unrun(task: Task, result: object) -> None:
    """pykka does not await what a handler returns, so a coroutine's body would never run."""
    if inspect.iscoroutine(result):
        result.close()
        task.abort(ScenarioError(f"{result.__qualname__} is async, so its body would never run"))
