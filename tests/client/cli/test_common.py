import signal

import pytest
import trio

from portalspace.cli.common import run_until_stopped


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_the_command_and_lets_it_clean_up(number):
    usual, story = signal.getsignal(number), []

    async def main():
        try:
            signal.raise_signal(number)
            await trio.sleep_forever()
        finally:
            with trio.CancelScope(shield=True):
                await trio.lowlevel.checkpoint()
            story.append("logged off")

    assert not run_until_stopped(main)
    assert story == ["logged off"]
    assert signal.getsignal(number) is usual
