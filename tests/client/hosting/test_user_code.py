import sys

import pytest

from portalspace import ConfigError
from portalspace.hosting.user_code import load_bot, load_named


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return tmp_path


def test_a_tilde_that_names_no_user_is_part_of_the_files_name(folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.delenv("USERPROFILE", raising=False)  # from which Windows would guess a home
    monkeypatch.delenv("HOMEPATH", raising=False)
    (folder / "~old.py").write_text("bot = 1")
    assert load_named("~old.py:bot") == 1


@pytest.mark.parametrize("heading", ["def bot(client)", "async def bot()", "async def bot(a, b)"])
def test_a_bot_that_cannot_be_given_a_client_is_refused_before_any_login(folder, heading):
    (folder / "odd.py").write_text(f"{heading}: pass")
    with pytest.raises(ConfigError, match="`async def` that takes one argument"):
        load_bot(f"{folder / 'odd.py'}:bot")


def test_a_file_saved_on_windows_loads_with_its_neighbours(folder):
    (folder / "neighbour_of_a_bot.py").write_text("NAME = 'next door'")
    source = "from neighbour_of_a_bot import NAME\r\nbot = NAME\r\n"
    (folder / "My Bot.PY").write_bytes(source.encode("utf-8-sig"))
    assert load_named(f" {folder / 'My Bot.PY'}: bot") == "next door"


@pytest.mark.parametrize(
    ("source", "suffix", "cause"),
    [
        ("", "", "FILE.py:NAME"),
        (None, ":bot", "there is no file"),
        ("", ":bot", "defines no bot"),
        ("def bot(:", ":bot", "SyntaxError"),
    ],
)
def test_a_file_that_cannot_be_loaded_says_why(folder, source, suffix, cause):
    if source is not None:
        (folder / "bot.py").write_text(source)
    with pytest.raises(ConfigError, match=cause):
        load_named(f"{folder / 'bot.py'}{suffix}")
