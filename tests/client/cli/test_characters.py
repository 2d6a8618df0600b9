import pytest

from portalspace import open_sandbox
from portalspace.hosting.background import on_own_thread
from tests.client.cli.support import invoke


@pytest.fixture
def characters(capsys, monkeypatch):
    monkeypatch.setenv("PORTALSPACE_PASSWORD", "hunter2")
    sandbox = open_sandbox(
        world="empty", starter_character=False, password_check_time=0, linger_time=0
    )
    with on_own_thread(sandbox, "sandbox") as served:
        yield lambda *more: invoke(
            capsys, "characters", "--server", served.address, "--account", "me", *more
        )


def test_a_new_account_has_no_characters_until_one_is_created(characters):
    assert characters("--json").json["characters"] == []
    assert "Sir Rat" in characters("--create", " Sir  Rat ").out
    (entry,) = characters("--create", "sir rat", "--json").json["characters"]
    assert (entry["index"], entry["name"]) == (0, "Sir Rat")


def test_a_wrong_or_missing_password_is_a_credential_error(characters, monkeypatch):
    characters()
    monkeypatch.setenv("PORTALSPACE_PASSWORD", "hunter3")
    line = characters().error(4)
    assert "password is wrong" in line
    assert "hunter" not in line
    monkeypatch.delenv("PORTALSPACE_PASSWORD")
    assert "PORTALSPACE_PASSWORD" in characters().error(4)
