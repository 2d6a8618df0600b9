import contextlib

import pytest

import portalspace
from portalspace.cli import serve
from portalspace.sandbox import ACADEMY
from tests.client.cli.support import invoke


@pytest.fixture
def visit(monkeypatch):
    """In place of serving until Ctrl-C, lets one client in and notes what it finds."""
    found = {}
    real = serve.open_sandbox

    @contextlib.asynccontextmanager
    async def open_and_visit(*arguments, **settings):
        async with real(*arguments, log_off_time=0, **settings) as sandbox:
            login = {"account": "me", "password": "pw", "dats": found["dats"]}
            async with portalspace.connect(sandbox.address, **login) as bot:
                found.update(cell=bot.player.position.cell, spell=bot.spell_id("Heal Self I"))
            yield sandbox

    monkeypatch.setattr(serve, "open_sandbox", open_and_visit)
    monkeypatch.setattr(serve.trio, "sleep_forever", serve.trio.lowlevel.checkpoint)
    return found


def test_the_academys_files_serve_its_clients_and_a_second_sandbox(capsys, tmp_path, visit):
    folder = visit["dats"] = tmp_path / "new folder"
    for _ in range(2):
        result = invoke(capsys, "serve", "--port", 0, "--world", "academy", "--write-dats", folder)
        assert (result.code, visit["cell"], visit["spell"]) == (0, ACADEMY["start"].cell, 6)
    vault = ACADEMY["vault"]
    assert invoke(capsys, "serve", "--port", 0, "--dats", folder, "--start", vault.loc).code == 0
    assert visit["cell"] == vault.cell
    in_the_rock = invoke(capsys, "serve", "--dats", folder, "--start", "0x02F00100 [1 1 50]")
    assert "no character can stand at" in in_the_rock.error(2)


def test_other_dat_files_are_never_replaced(capsys, tmp_path):
    games = tmp_path / "Client_Portal.dat"
    games.write_bytes(b"the game's")
    result = invoke(capsys, "serve", "--world", "academy", "--write-dats", tmp_path)
    assert "holds other data" in result.error(3)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"the game's"]
