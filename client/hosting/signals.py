"""The signals that ask a program to stop."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator

import trio

_STOP_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]


@contextlib.contextmanager
def on_stop_signal(stop: Callable[[], object]) -> Iterator[None]:
    """Has trio call `stop` at the first signal. The next one gets its usual treatment."""
    token = trio.lowlevel.current_trio_token()

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    def on_signal(*_: object) -> None:
        restore()
        token.run_sync_soon(stop)

    # Under `nohup` a hang-up is meant to be ignored.
    numbers = [
        n for n in _STOP_SIGNALS if n == signal.SIGINT or signal.getsignal(n) != signal.SIG_IGN
    ]
    on_main_thread = threading.current_thread() is threading.main_thread()
    usual = {n: signal.signal(n, on_signal) for n in numbers if on_main_thread}
    try:
        yield
    finally:
        restore()
