import os
import tracemalloc
from pathlib import Path

import pytest

from portalspace import ConfigError
from portalspace.headless.config import load_config
from portalspace.headless.config_file import SIZE_LIMIT
from portalspace.headless.credentials import Credential
from portalspace.net.names import CONFIG_NAMES
from tests.client.headless.support import document

PROBE = {"mode": "probe", "character": ..., "policy": ...}
CONTENT = {"datDirectory": "dats", "preparedAssetPath": "x.pak"}


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "bots.json").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "bots.json")

    return load


def test_every_member_arrives(load, tmp_path):
    first = {
        "endpoint": {"host": " LocalHost ", "port": 9010},
        "credential": {"provider": "File", "reference": "secrets\\one.txt"},
        "character": {"name": "Sir Rat", "index": None},
        "policy": {"id": "jump-probe", "role": None},
        "characterOptions": {"AllowGive": False, "ToggleRun": True},
        "loginCommands": ["@pop", ""],
        "loginCommandDelayMs": 0,
        "statusFile": "logs\\one.jsonl",
        "plugins": [],
    }
    config = load(document(first, {"character": {"id": 0x50000007}}, PROBE))
    one, two, probe = config.sessions
    assert (one.server, one.character, one.policy) == (("localhost", 9010), "Sir Rat", "jump-probe")
    assert one.credential == Credential("file", str(tmp_path / "secrets" / "one.txt"))
    assert one.options == {
        "let_other_players_give_you_items": False,
        "run_as_default_movement": True,
    }
    assert (one.login_commands, one.login_command_delay) == (("@pop", ""), 0)
    assert one.status_file == Path("logs", "one.jsonl")
    assert (two.character, two.login_command_delay) == (0x50000007, 0.5)
    assert (probe.policy, config.warnings) == (None, ())


def test_the_26_option_names_are_26_options():
    assert len(set(CONFIG_NAMES.values())) == 26


@pytest.mark.parametrize(
    ("paths", "folder"),
    [({"rootDirectory": "r"}, "r/settings"), ({"rootDirectory": "r", "configDirectory": "c"}, "c")],
)
def test_password_files_lie_in_the_config_directory(load, paths, folder):
    text = document(
        {"credential": {"provider": "file", "reference": "p"}}, process={"paths": paths}
    )
    assert Path(load(text).sessions[0].credential.reference) == Path(folder, "p")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_means_the_same(load, encoding):
    text = document({"id": "X"}).replace("X", "Zoë")
    assert load(text.replace("\n", "\r\n"), encoding) == load(text)
    assert load(text).sessions[0].id == "Zoë"


def test_what_cannot_be_honoured_is_named(load):
    unhonoured = {
        "policy": {"id": "idle", "role": "leader"},
        "plugins": ["a"],
        "pluginTags": ["b"],
        "pluginSettings": {"a": {"k": "v"}},
        "remote": {"url": "wss://relay", "credential": {"provider": "file", "reference": "t"}},
    }
    process = {"paths": {"cacheDirectory": "c"}, "content": CONTENT}
    config = load(document(unhonoured, {"account": "ACCOUNT0"}, process=process))
    assert config.dats == Path("dats")
    assert {warning.split()[0] for warning in config.warnings} == {
        "process.paths.cacheDirectory",
        "process.content.preparedAssetPath",
        "sessions[0].policy.role",
        "sessions[0].plugins",
        "sessions[0].pluginTags",
        "sessions[0].pluginSettings",
        "sessions[0].remote",
        "sessions[1].account",
    }


def test_a_drive_letter_draws_a_warning_where_there_are_no_drives(load):
    warnings = load(document({"statusFile": "C:\\AC\\s.jsonl"})).warnings
    assert ["Windows drive" in each for each in warnings] == [True] * (os.name != "nt")


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"id": "s0"}, "id is the same as sessions[0].id"),
        ({"account": " "}, "account must not be blank"),
        ({"account": ...}, "account is missing"),
        ({"Account": "x"}, "Account is unknown; did you mean account?"),
        ({"password": "hunter2"}, "password is unknown; the members are id, "),
        ({"endpoint": {"host": "h", "port": "9000"}}, "endpoint.port must be a whole number"),
        ({"endpoint": {"host": "h", "port": True}}, "endpoint.port must be a whole number"),
        ({"endpoint": {"host": "h", "port": 0}}, "endpoint.port must be a whole number"),
        ({"endpoint": {"host": "h:9000", "port": 9000}}, "endpoint.host must be a name"),
        ({"credential": {"provider": "hunter2", "reference": "x"}}, "credential.provider must be"),
        (
            {"credential": {"provider": "ENVIRONMENT", "reference": "PASSWORD_0"}},
            "credential is the same as sessions[0].credential",
        ),
        ({"character": {"index": 0, "name": "A"}}, "character must have exactly one"),
        ({"character": {"id": 1}}, "character.id must be a whole number from 1342177280"),
        ({"character": {"index": -1}}, "character.index must be a whole number from 0"),
        ({"character": None}, "character must be an object"),
        ({"policy": {"id": "hunt"}}, "policy.id must be one of idle, "),
        ({"mode": None}, "mode must be a string"),
        ({"mode": "probe", "character": ...}, "policy must be left out of a probe"),
        (
            {"characterOptions": {"AllowGive": 1}},
            "characterOptions.AllowGive must be true or false",
        ),
        (
            {
                "characterOptions": {
                    "IgnoreFellowshipRequests": True,
                    "FellowshipAutoAcceptRequests": True,
                }
            },
            "characterOptions cannot have both",
        ),
        ({"loginCommands": ["a", None]}, "loginCommands[1] must be a string"),
        ({"loginCommandDelayMs": 0.5}, "loginCommandDelayMs must be a whole number"),
        ({"statusFile": "C:\new"}, "statusFile holds a control character; write each backslash"),
        ({"bot": "absent.py:bot"}, "bot is wrong: there is no file absent.py"),
        ({"botSettings": {"a": 1}, **PROBE}, "botSettings needs the policy idle"),
        ({"pluginSettings": {"a": {"k": 1}}}, "pluginSettings.a.k must be a string"),
    ],
)
def test_a_wrong_member_is_named_by_its_path(load, changes, complaint):
    with pytest.raises(ConfigError) as raised:
        load(document({}, changes))
    assert f"bots.json: sessions[1].{complaint}" in str(raised.value)
    assert "hunter2" not in str(raised.value)


WRONG_FILES = {
    "the file is empty": " \n",
    "the document must be an object": "[]",
    "version is missing": '{"sessions": []}',
    "version must be 1$": '{"version": 2, "future": 0}',
    "version must be 1, without quotes": '{"version": "1"}',
    "version must be 1, without a decimal point": '{"version": 1.0}',
    "sessions is given twice": '{"version": 1, "sessions": [], "sessions": []}',
    "line 2, column 1: comments are not allowed": '{\n// mine\n"version": 1}',
    "a comma is not allowed": '{"version": 1,\n}',
    "a lone backslash": '{"version": "C:\\AC"}',
    "nested too deeply": "[" * 100_000,
    "too long a number": "1" * 5000,
    "larger than 4 MiB": " " * (SIZE_LIMIT + 1),
    "save it as UTF-8": '{"version": "Zoë"}',
    "preparedAssetOverlayPath is missing": document(
        process={"content": CONTENT | {"preparedAssetBaseRecipeVersion": 1}}
    ),
}


@pytest.mark.parametrize("cause", WRONG_FILES)
def test_a_wrong_file_is_refused_with_the_cause(load, cause):
    with pytest.raises(ConfigError, match=cause):
        load(WRONG_FILES[cause], "cp1252")


@pytest.mark.parametrize(
    "changes",
    [
        {"x" * 100_000: 1},
        {"id": "x" * 100_000},
        {"pluginSettings": {"p" * 100_000: {str(number): number for number in range(10_000)}}},
        {"loginCommands": [0] * 30_000},
    ],
)
def test_a_large_mistake_takes_little_memory_and_one_short_line(load, changes):
    text = document(changes)
    tracemalloc.start()
    try:
        with pytest.raises(ConfigError) as raised:
            load(text)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < SIZE_LIMIT + 20 * len(text)
    assert len(str(raised.value).partition("bots.json")[2]) < 350
