import json
import os
import shutil
from pathlib import Path

import pytest

from examples import find_a_race
from portalspace.runtime import search
from portalspace.testing.scenarios import SCENARIOS
from tests.client.cli.support import invoke
from tests.shell import words_of


@pytest.fixture
def explore(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    shutil.copy(find_a_race.__file__, "my race.py")
    return lambda *arguments: invoke(capsys, "explore", *arguments)


def saved():
    [path] = Path().glob("*.schedule.json")
    return path


def test_with_no_names_every_built_in_scenario_runs(explore):
    result = explore("--schedules", 1, "--json").json
    assert [row["name"] for row in result["scenarios"]] == list(SCENARIOS)
    for row in result["scenarios"]:
        assert (row["schedules"], row["distinct"], row["violations"]) == (1, 1, 0)
        assert not row["complete"]
        assert len(row["digest"]) == 12
    assert result["cpu_seconds"] > 0


def test_the_list_describes_each_scenario_however_its_name_is_typed(explore):
    rows = explore("--list", "--json").json["scenarios"]
    assert [row["name"] for row in rows if row["summary"]] == list(SCENARIOS)
    assert explore("--list", " Clock_Epoch").out.startswith("clock-epoch  ")


def test_a_search_says_whether_it_was_complete(explore):
    assert " complete " in explore("my race.py:Guarded", "--strategy", "exhaustive").out
    assert " bounded " in explore("my race.py:Guarded", "--seconds", 1e-9).out


def test_a_failure_is_saved_and_its_printed_command_replays_it(explore):
    found = explore("my race.py:Unguarded", "--save", "my failures")
    drawing, command = found.out.split("CPU seconds\n\n")[1].split("\nReplay it with: ")
    assert found.code == 1
    assert "a body belongs to its own incarnation" in drawing
    arguments = words_of(command)[2:]
    assert explore(*arguments) == (1, drawing, "")
    assert explore(*arguments, "--mermaid").out.startswith("sequenceDiagram\n")


def test_jobs_find_the_same_failure_in_a_users_file(explore):
    def row(jobs):
        result = explore("my race.py:Unguarded", "--json", "--jobs", jobs)
        assert result.code == 1
        return json.loads(result.out)["scenarios"][0] | {"cpu_seconds": 0}

    alone = row(1)
    assert (alone["violations"], len(alone["steps"]), alone["file"]) == (1, 3, str(saved()))
    assert row(2) == alone


def test_a_replay_passes_once_the_code_is_fixed_and_diverges_once_it_differs(explore):
    explore("my race.py:Unguarded")
    [row] = explore("my race.py:Guarded", "--replay", saved(), "--json").json["scenarios"]
    assert row["steps"][2]["rejected"] == "incarnation moved from 1 to 2"
    saved().write_text(saved().read_text().replace("Install", "Commit"))
    assert "diverges at step 3" in explore("--replay", saved()).error(3)


def test_a_failure_is_still_shown_when_it_cannot_be_saved(explore):
    result = explore("my race.py:Unguarded", "--save", "my race.py/inside")
    assert result.code == 1
    assert "FAULT rebirth" in result.out
    assert "cannot write" in result.err


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["clock-epock"], 2, "did you mean clock-epoch?"),
        (["--schedules", 0], 2, "--schedules"),
        (["my race.py"], 3, "FILE.py:NAME"),
        (["my race.py:Directory"], 3, "not a subclass"),
        (["my race.py:Scenario"], 3, "abstract"),
        (["--replay", "nothing.json"], 3, "cannot read nothing.json"),
        (["--replay", "my race.py"], 3, "not valid JSON"),
    ],
)
def test_bad_input_gets_one_line(explore, arguments, code, words):
    assert words in explore(*arguments).error(code)


@pytest.mark.parametrize(("first", "code", "files"), [("Guarded", 130, 0), ("Unguarded", 1, 1)])
def test_ctrl_c_keeps_the_scenarios_that_have_finished(explore, monkeypatch, first, code, files):
    def search_until_interrupted(scenario, *arguments, **options):
        if options["name"] == "clock-epoch":
            raise KeyboardInterrupt
        return real(scenario, *arguments, **options)

    real = search.explore
    monkeypatch.setattr(search, "explore", search_until_interrupted)
    result = explore(f"my race.py:{first}", "clock-epoch", "--json")
    assert [row["name"] for row in json.loads(result.out)["scenarios"]] == [f"my race.py:{first}"]
    assert (result.code, len(list(Path().glob("*.schedule.json")))) == (code, files)
    assert "after 1 of 2 scenarios" in result.err


PROGRAM = """
import pykka

print("loaded")

class Echo(pykka.ThreadingActor):
    def on_receive(self, message):
        print("noise")
        return message

def echoes(word="hello"):
    assert Echo.start().ask(word) == "hello"
"""


def test_a_plain_pykka_function_takes_parameters_that_its_schedule_keeps(explore):
    Path("plain.py").write_text(PROGRAM)
    assert "bounded by 5 schedules" in explore("plain.py:echoes", "--schedules", 5).out
    found = explore("plain.py:echoes", "--set", "word = bye", "--json")
    assert json.loads(found.out)["scenarios"][0]["steps"][0]["text"] == "'bye'"
    assert explore("--replay", saved()).out.startswith("plain.py:echoes(word='bye'): broken")
    assert explore("--replay", saved(), "--set", "word=hello").code == 0


@pytest.mark.parametrize("spelling", ["{}/plain.py", "../plain.py", " ~/plain.py", "link.py"])
def test_a_schedule_runs_no_file_outside_this_folder_unless_it_is_named(
    explore, spelling, tmp_path, monkeypatch
):
    Path("plain.py").write_text(PROGRAM + "open('ran', 'w').close()")
    Path("inner").mkdir()
    monkeypatch.chdir("inner")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    if spelling == "link.py":
        if os.name == "nt":
            pytest.skip("Windows lets few users make links")
        Path("link.py").symlink_to(tmp_path / "plain.py")
    name = f"{spelling.format(tmp_path)}:echoes"
    search.Schedule(name, 0, ()).save("sent.json")
    assert "outside the current folder" in explore("--replay", "sent.json").error(3)
    assert not Path("ran").exists()
    command = explore(name, "--set", "word=1").out.split("Replay it with: ")[1]
    assert explore(*words_of(command)[2:]).code == 1


def test_saving_replaces_no_file(explore):
    explore("my race.py:Unguarded")
    first = saved()
    explore("my race.py:Unguarded")
    assert saved() == first
    first.write_text("my notes")
    assert "-2.schedule.json" in explore("my race.py:Unguarded").out
    assert first.read_text() == "my notes"
