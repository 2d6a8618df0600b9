import errno
import os
from pathlib import Path

import pytest

import portalspace
from portalspace.hosting.private_files import PrivateFile
from portalspace.testing import simulated


def test_every_earlier_file_is_kept_under_a_number(tmp_path):
    for night in b"123":
        PrivateFile(tmp_path / "night.pcap", bytes([night])).close()
    kept = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert kept == {"night.1.pcap": b"1", "night.2.pcap": b"2", "night.pcap": b"3"}


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
@pytest.mark.parametrize("existing", [False, True])
def test_it_is_for_its_owner_alone(tmp_path, existing):
    path = tmp_path / "night.pcap"
    if existing:
        path.touch(0o666)
    PrivateFile(path, b"x").close()
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@simulated(world="empty")
async def test_a_disk_that_is_full_from_the_start_is_refused_before_the_login(sim):
    with pytest.raises(portalspace.ConfigError, match="cannot record to /dev/full: No space"):
        sim.launch(record="/dev/full")


@simulated(world="empty", log_off_time=0)
async def test_when_the_disk_fills_the_session_goes_on_and_its_end_is_an_error(sim, tmp_path):
    def full(data):
        raise OSError(errno.ENOSPC, "No space left on device")

    async def play():
        async with sim.connect(record=tmp_path / "night.pcap") as bot:
            bot._assembly.files[0]._file.write = full
            await bot.say("still here")
            said.append(True)

    said = []
    with pytest.raises(portalspace.RuntimeFailure, match=r"night\.pcap is incomplete: No space"):
        await play()
    assert (said, sim.server.players) == ([True], [])
