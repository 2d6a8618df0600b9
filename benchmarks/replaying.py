"""A real capture: played through a whole client, and only decoded."""

import time
from collections.abc import Callable
from pathlib import Path

import attrs

from portalspace.api.replay import Replay
from portalspace.cli.replay import Census
from portalspace.net.capture import Capture, Direction
from portalspace.net.messages import decode_client, decode_server
from portalspace.runtime.garbage import rare_collections


@attrs.frozen
class Played:
    """A client has little to do after the last message, which may come well before the end."""

    seconds: float
    last_message_at: float
    messages: int
    replay_cpu: float
    reading_cpu: float
    decoding_cpu: float


def measure(path: Path, rounds: int = 5) -> Played:
    """Each time is the best of the interleaved rounds. The replay is that of the command line."""

    @rare_collections()
    def replay() -> None:
        with Replay(path, on_message=Census().count) as played:
            played.run()

    def read() -> None:
        with path.open("rb") as file:
            for _ in Capture(file):
                pass

    def decode() -> None:
        for message in messages:
            to_server = message.direction is Direction.TO_SERVER
            (decode_client if to_server else decode_server)(message.payload)

    with path.open("rb") as file:
        capture = Capture(file)
        messages = list(capture)
    times = [[_cpu_seconds(job) for job in (replay, read, decode)] for _ in range(rounds)]
    best = map(min, zip(*times, strict=True))
    return Played(
        capture.totals.seconds, messages[-1].time - messages[0].time, len(messages), *best
    )


def _cpu_seconds(job: Callable[[], None]) -> float:
    began = time.process_time()
    job()
    return time.process_time() - began
