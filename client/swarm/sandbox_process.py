"""The sandbox in a process of its own, so that its work is not taken for the clients'."""

import contextlib
from collections.abc import AsyncIterator
from typing import Any

from portalspace.hosting.addresses import ServerAddress
from portalspace.swarm.children import Parent, open_child, serve_parent

_MOST_SESSIONS = 0xFFFE


@contextlib.asynccontextmanager
async def open_sandbox_process(
    *, port: int = 0, loss: float = 0.0, seed: int = 0, world: str = "spread"
) -> AsyncIterator[ServerAddress]:
    """As on a real server, a new account has no character. Logging off takes no time."""
    async with open_child(__name__, "the sandbox") as child:
        settings = {"port": port, "loss": loss, "seed": seed, "world": world}
        yield ServerAddress.parse(await child.ask(settings))


async def _serve(parent: Parent, settings: dict[str, Any]) -> None:
    from portalspace.hosting.links.loopback import open_sandbox

    async with open_sandbox(
        max_sessions=_MOST_SESSIONS,
        starter_character=False,
        log_off_time=0.0,
        message_history=0,
        **settings,
    ) as sandbox:
        parent.answer(sandbox.address)
        await parent.questions.receive()


if __name__ == "__main__":
    serve_parent(_serve)
