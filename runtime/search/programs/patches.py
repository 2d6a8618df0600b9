"""Puts tasks in place of threads, and virtual time in place of the clock, while a search runs.

Each replacement acts only when a task calls it. Every other caller gets the original.
"""

import _thread
import contextlib
import functools
import queue
import random
import threading
import time
import types
from collections.abc import Callable, Iterator
from typing import Any

import pykka
from pykka import _introspection

from portalspace.runtime.search.programs.locks import Lock, RLock
from portalspace.runtime.search.programs.mail import Answer, Inbox
from portalspace.runtime.search.programs.program import Program
from portalspace.runtime.search.programs.tasks import Task, Wait, current_task, end_idle_greenlets
from portalspace.runtime.search.reach import contents
from portalspace.runtime.search.violations import ScenarioError

EPOCH = 1_700_000_000.0
"""What `time.time()` says when a run begins."""

_SHORTEST_SLEEP = 1e-6
"""Even `sleep(0)` lets the others finish, so that a polling loop cannot starve them."""

_ABSENT = object()


def _in_tasks(original: Any, replacement: Callable[..., Any]) -> Callable[..., Any]:
    kept = (original,)  # `_captures` would replace a bare variable

    def either(*arguments: Any, **named: Any) -> Any:
        task = current_task()
        if task is None:
            return kept[0](*arguments, **named)
        return replacement(task, *arguments, **named)

    return either


def _sleep(task: Task, seconds: float) -> None:
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    task.block(Wait(task, max(seconds, _SHORTEST_SLEEP)))


def _leave_condition(task: Task, condition: threading.Condition, *error: Any) -> None:
    """Setting an event or a future, or using a queue, ends here, and is as good as a send."""
    _LEAVE(condition, *error)
    if task.actor is None or condition is not vars(task.actor.actor_stopped)["_cond"]:
        task.pause()


def _refuse_thread(task: Task, thread: object, *_: object) -> None:
    name = type(thread).__name__ if isinstance(thread, threading.Thread) else "thread"
    task.abort(
        ScenarioError(
            f"{task.name} starts a {name} of its own, and only pykka actors' threads can be "
            "searched: make it an actor"
        )
    )


def _start(task: Task, cls: type[pykka.Actor], /, *arguments: Any, **named: Any) -> Any:
    task.scheduler.share(cls, arguments, named)
    return _START(cls, *arguments, **named)


def _require_own(task: Task, ref: "pykka.ActorRef[Any]") -> None:
    if getattr(ref.actor_inbox, "scheduler", None) is not task.scheduler:
        name = ref.actor_class.__name__
        task.abort(ScenarioError(f"{name} was started outside this run: start it in the function"))


def _tell(task: Task, ref: "pykka.ActorRef[Any]", message: object) -> None:
    _require_own(task, ref)
    _TELL(ref, message)
    task.pause()


def _ask(
    task: Task,
    ref: "pykka.ActorRef[Any]",
    message: object,
    *,
    block: bool = True,
    timeout: float | None = None,
) -> Any:
    _require_own(task, ref)
    future = _ASK(ref, message, block=False)
    if block:
        return future.get(timeout=timeout)
    task.pause()
    return future


def _hash(thing: "pykka.Actor | pykka.ActorRef[Any]") -> int:
    """A set of refs or proxies has to come out in the same order in every run."""
    inbox = vars(thing).get("actor_inbox")
    return inbox.serial if isinstance(inbox, Inbox) else object.__hash__(thing)


def _find_attribute(task: Task, root: object, path: tuple[str, ...]) -> object:
    """As pykka does for each name when it makes a proxy, but without copying every class."""
    if isinstance(inbox := getattr(root, "actor_inbox", None), Inbox):
        task.scheduler.touch(inbox.name)  # the actor may be about to gain an attribute
    parent = _introspection.get_attr_directly(root, path[:-1])
    for holder in (parent, *parent.__class__.__mro__):
        if path[-1] in (members := getattr(holder, "__dict__", {})):
            return members[path[-1]]
    return _FIND(root, path)


class _Registry:
    """Each run has a registry of its own."""

    def __get__(self, instance: object, owner: type) -> object:
        task = current_task()
        return task.scheduler.registry if task else _REGISTERED


_START, _TELL, _ASK = vars(pykka.Actor)["start"].__func__, pykka.ActorRef.tell, pykka.ActorRef.ask
_FIND, _LEAVE = _introspection.get_attr_from_parent, threading.Condition.__exit__
_REGISTERED = pykka.ActorRegistry._actor_refs

_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    time.sleep: _sleep,
    time.monotonic: Task.read_clock,
    time.perf_counter: Task.read_clock,
    time.time: lambda task: EPOCH + task.read_clock(),
    time.monotonic_ns: lambda task: round(task.read_clock() * 1e9),
    time.perf_counter_ns: lambda task: round(task.read_clock() * 1e9),
    time.time_ns: lambda task: round((EPOCH + task.read_clock()) * 1e9),
    threading.Lock: lambda task: Lock(),
    _thread.allocate_lock: lambda task: Lock(),
    threading.RLock: lambda task: RLock(),
    _thread.start_new_thread: _refuse_thread,
}
_BY_ID = {id(original): _in_tasks(original, ours) for original, ours in _FUNCTIONS.items()}
# The one written in C would block the whole search. This one serves any caller.
_BY_ID[id(queue.SimpleQueue)] = vars(queue)["_PySimpleQueue"]

_Actor = pykka.ThreadingActor
_MEMBERS: list[tuple[object, str, object]] = [
    (_introspection, "get_attr_from_parent", _in_tasks(_FIND, _find_attribute)),
    (threading.Thread, "start", _in_tasks(threading.Thread.start, _refuse_thread)),
    (threading.Condition, "__exit__", _in_tasks(_LEAVE, _leave_condition)),
    (pykka.ActorRegistry, "_actor_refs", _Registry()),
    (pykka.ActorRef, "tell", _in_tasks(_TELL, _tell)),
    (pykka.ActorRef, "ask", _in_tasks(_ASK, _ask)),
    (pykka.ActorRef, "__hash__", _hash),
    (_Actor, "__hash__", _hash),
    (_Actor, "start", classmethod(_in_tasks(_START, _start))),
    (_Actor, "_create_actor_inbox", staticmethod(_in_tasks(_Actor._create_actor_inbox, Inbox))),
    (_Actor, "_create_future", staticmethod(_in_tasks(_Actor._create_future, lambda _: Answer()))),
    (
        _Actor,
        "_start_actor_loop",
        _in_tasks(_Actor._start_actor_loop, lambda task, actor: task.scheduler.start(actor)),
    ),
]

_one_at_a_time = threading.RLock()
_patched: list[tuple[Program, int]] = []


def is_patched(program: Program) -> bool:
    return (program, threading.get_ident()) in _patched


@contextlib.contextmanager
def patched(program: Program) -> Iterator[None]:
    """It is cheap to enter again while it is held. One thread at a time may hold it."""
    with _one_at_a_time:
        if is_patched(program):
            yield
            return
        with contextlib.ExitStack() as undo:
            for namespace, name in _variables(program):
                if (ours := _BY_ID.get(id(namespace.get(name)))) is not None:
                    undo.callback(namespace.__setitem__, name, namespace[name])
                    namespace[name] = ours
            for holder, name, original, replacement in list(_captures(program)):
                undo.callback(setattr, holder, name, original)
                setattr(holder, name, replacement)
            for cls, name, member in _MEMBERS:
                undo.callback(_put, cls, name, vars(cls).get(name, _ABSENT))
                _put(cls, name, member)
            undo.callback(end_idle_greenlets)
            undo.callback(random.setstate, random.getstate())
            _patched.append((program, threading.get_ident()))
            undo.callback(_patched.pop)
            yield


def _variables(program: Program) -> list[tuple[dict[str, Any], str]]:
    """The program's own are among them, since it may have said `from time import sleep`."""
    places = [place for place in program.reach.places.values() if type(place[0]) is dict]
    own = [(each, key) for each, name in places for key in ([name] if name else each)]
    return [*_library_variables(), *own]


def _captures(program: Program) -> Iterator[tuple[object, str, object, object]]:
    """The originals that it keeps outside a dictionary, as in `def f(clock=time.monotonic)`."""
    for holder in program.reach.seen.values():
        if type(holder) is types.FunctionType:
            if any(id(each) in _BY_ID for each in holder.__defaults__ or ()):
                ours = tuple(_BY_ID.get(id(each), each) for each in holder.__defaults__ or ())
                yield holder, "__defaults__", holder.__defaults__, ours
        elif type(holder) is types.CellType:
            for each in contents((holder, None)):
                if id(each) in _BY_ID:
                    yield holder, "cell_contents", each, _BY_ID[id(each)]
        elif issubclass(type(holder), type):
            for name, member in vars(holder).items():
                each = member.__func__ if type(member) is staticmethod else member
                if id(each) in _BY_ID:
                    yield holder, name, member, staticmethod(_BY_ID[id(each)])


@functools.cache
def _library_variables() -> list[tuple[dict[str, Any], str]]:
    modules = (time, threading, queue, _thread)
    found = [(vars(m), name) for m in modules for name, v in vars(m).items() if id(v) in _BY_ID]
    return [each for each in found if each[0] is not vars(_thread) or each[1] != "allocate_lock"]


def _put(cls: object, name: str, member: object) -> None:
    if member is _ABSENT:
        delattr(cls, name)
    else:
        setattr(cls, name, member)
