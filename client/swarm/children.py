"""Child processes that answer their parent in lines of JSON, and end when it stops asking.

A child finishes when its input ends, so it stops even if the parent is killed.
"""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

import trio

from portalspace.actors import errors
from portalspace.actors.errors import Error, RuntimeFailure
from portalspace.api.scripts import PASSWORD_VARIABLE

ANSWER_TIMEOUT = 60.0
ORPHAN_GRACE = 30.0
"""How long a child whose parent is gone may take over logging off."""

_EXIT_GRACE = 3.0


def pack_error(error: Error) -> dict[str, str]:
    return {"kind": type(error).__name__, "text": str(error)}


def unpack_error(packed: dict[str, str]) -> Error:
    kind: type[Error] = getattr(errors, packed["kind"], RuntimeFailure)
    return kind(packed["text"])


class Child:
    def __init__(self, name: str, process: trio.Process) -> None:
        self.name, self.process = name, process

    async def ask(self, question: object, timeout: float = ANSWER_TIMEOUT) -> Any:
        """Returns the answer, or raises the error that ended the child."""
        assert self.process.stdin is not None
        with trio.move_on_after(timeout):
            with contextlib.suppress(trio.BrokenResourceError):
                await self.process.stdin.send_all(json.dumps(question).encode() + b"\n")
            reply = json.loads(await self._line())
            if "error" in reply:
                raise unpack_error(reply["error"])
            return reply["answer"]
        raise RuntimeFailure(f"{self.name} did not answer for {timeout:g} s")

    async def _line(self) -> bytearray:
        assert self.process.stdout is not None
        line = bytearray()
        async for chunk in self.process.stdout:
            line += chunk
            if b"\n" in chunk:
                return line.partition(b"\n")[0]
        raise RuntimeFailure(f"{self.name} ended with code {await self.process.wait()}")


@contextlib.asynccontextmanager
async def open_child(module: str, name: str) -> AsyncIterator[Child]:
    """Runs a module that calls `serve_parent`. Leaving the block ends it."""
    # A group of its own keeps Ctrl-C from it: the parent decides what stops first.
    apart: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    process = await trio.lowlevel.open_process(
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={key: value for key, value in os.environ.items() if key != PASSWORD_VARIABLE},
        **apart,
    )
    try:
        yield Child(name, process)
        assert process.stdin is not None
        await process.stdin.aclose()
        with trio.move_on_after(_EXIT_GRACE):
            await process.wait()
    finally:
        process.kill()
        with trio.CancelScope(shield=True):
            for pipe in filter(None, (process.stdin, process.stdout)):
                await pipe.aclose()
            await process.wait()


class Parent:
    """The child's end. Whatever else the child prints goes to standard error."""

    def __init__(self) -> None:
        self._input, self._output = os.dup(0), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._asked, self.questions = trio.open_memory_channel[Any](1)
        token = trio.lowlevel.current_trio_token()
        threading.Thread(target=self._listen, args=(token,), daemon=True).start()

    def answer(self, value: object) -> None:
        self._send({"answer": value})

    def fail(self, error: Error) -> None:
        self._send({"error": pack_error(error)})

    def _send(self, reply: object) -> None:
        with contextlib.suppress(OSError), open(self._output, "wb", closefd=False) as pipe:
            pipe.write(json.dumps(reply).encode() + b"\n")

    def _listen(self, token: trio.lowlevel.TrioToken) -> None:
        with contextlib.suppress(trio.RunFinishedError), os.fdopen(self._input, "rb") as pipe:
            for line in pipe:
                token.run_sync_soon(self._asked.send_nowait, json.loads(line))
            token.run_sync_soon(self._asked.close)
        time.sleep(ORPHAN_GRACE)
        os._exit(1)  # a behaviour that never yields is holding up the main thread


def serve_parent(main: Callable[[Parent, Any], Awaitable[object]]) -> None:
    """Calls `main` with the parent's first question."""

    async def serve() -> None:
        parent = Parent()
        try:
            await main(parent, await parent.questions.receive())
        except trio.EndOfChannel:
            pass
        except Error as error:
            parent.fail(error)

    trio.run(serve)
