"""Answers "Where is it stuck?": what a session's bot awaits, its actions and its last events."""

import linecache
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import FrameType

import trio

from portalspace.actors.character.unfinished import ListUnfinished, Unfinished
from portalspace.actors.errors import Error
from portalspace.actors.events.base import Event
from portalspace.actors.features.chat.events import Chat, Notice
from portalspace.api.client import Client
from portalspace.headless.logs import for_session
from portalspace.headless.supervisor import Supervisor
from portalspace.runtime.text import shortened

logger = logging.getLogger("portalspace.headless")

_ANSWER_TIME = 2.0
_LIBRARIES = "trio.", "portalspace.", "threading", "contextlib"
_SHOWN = "portalspace.kit.", "portalspace.headless.policies"


async def describe(session: Supervisor) -> list[str]:
    lines = [f"the session is {session.state}", *_stacks(session)]
    if (client := session.client) is not None:
        lines += [f"{each} (for {client.now - each.since:.1f} s)" for each in client.activities]
        lines += await _actions(client)
        lines += [
            f"{client.now - event.time:.1f} s ago: {_summary(event)}"
            for event in session.last_events
        ]
    return lines


async def log_at_each_signal(number: int, sessions: Iterable[Supervisor]) -> None:
    with trio.open_signal_receiver(number) as signals:
        async for _ in signals:
            for session in sessions:
                with for_session(session.id):
                    for line in await describe(session):
                        logger.warning("%s", line)


def _stacks(session: Supervisor) -> Iterator[str]:
    keeper = session.keeper
    if keeper.thread and keeper.task and (frames := keeper.thread.running_frames()):
        yield "the bot is busy, and not at an await:"
        yield from _show(frames)
    elif keeper.task is not None:
        for task in _family(keeper.task):
            name = "the bot" if task is keeper.task else f"its task {task.name.rpartition('.')[2]}"
            yield f"{name} awaits:"
            yield from _show(task.iter_await_frames())
    else:
        yield f"the bot is not running{f': {keeper.error}' if keeper.error else ''}"


def _family(task: trio.lowlevel.Task) -> Iterator[trio.lowlevel.Task]:
    """The bot's thread may be changing these as they are read, but each list is a copy."""
    yield task
    for nursery in task.child_nurseries:
        for child in sorted(nursery.child_tasks, key=lambda each: each.name):
            yield from _family(child)


def _show(frames: Iterable[tuple[FrameType, int]]) -> Iterator[str]:
    """Shows the bot's own frames, outermost first. The last one's line names what it awaits."""
    for frame, number in frames:
        module, code = frame.f_globals.get("__name__", ""), frame.f_code
        if not module.startswith(_LIBRARIES) or module.startswith(_SHOWN):
            linecache.checkcache(code.co_filename)
            source = linecache.getline(code.co_filename, number or 0).strip()
            yield f"  {Path(code.co_filename).name}:{number} in {code.co_name}: {source}"


async def _actions(client: Client) -> list[str]:
    if not client.in_world:
        return []
    with trio.move_on_after(_ANSWER_TIME):
        try:
            actions: tuple[Unfinished, ...] = await client._perform(ListUnfinished(), None)
        except Error as error:
            return [f"its actions cannot be listed: {error}"]
        lines = [
            f"{each.action} is {each.state}, asked for {each.age:.1f} s ago" for each in actions
        ]
        return lines or ["no action is under way"]
    return [f"the runtime did not answer within {_ANSWER_TIME:g} s"]


def _summary(event: Event) -> str:
    """This may go to the log, so it leaves out what players have said."""
    if isinstance(event, Chat):
        return f"{type(event).__name__} from {event.sender}"
    if isinstance(event, Notice) and event.kind != "outgoing_tell":
        return f"Notice: {shortened(event.text.strip(), 100)}"
    return type(event).__name__
