"""Every verb's outcome agrees with the sandbox, and the machine notices when one does not."""

import json

import pytest
from click.testing import CliRunner
from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test

from benchmarks.outcomes import Outcomes, Plan, main
from portalspace import ActionRefused, Client
from portalspace.runtime.search import Violation
from portalspace.testing.outcomes import referee
from portalspace.testing.outcomes.cases import CASES


@pytest.fixture
def machine():
    machine = Outcomes()
    machine.log_in()
    return machine


def test_no_outcome_is_false():
    run_state_machine_as_test(Outcomes, settings=settings(max_examples=8, stateful_step_count=10))


def test_left_alone_each_case_ends_as_it_says(machine):
    """Otherwise a client that gave every outcome as unknown would pass."""
    outcomes = {name: machine.play([Plan(name)])[0].outcome for name in CASES}

    assert {name for name in CASES if outcomes[name] == "returned"} == {
        name for name, case in CASES.items() if case.succeeds
    }
    assert set(outcomes.values()) <= {"returned", "refused", "not_sent"}


@pytest.mark.parametrize(("case", "gift"), [("buy", "bread"), ("sell", "pyreals")])
def test_a_deal_that_the_server_puts_off_is_told_truly(machine, case, gift):
    trouble = [("the_server_is_late", 0.0), (f"bob_gives_{gift}", 1.0)]

    (attempt,) = machine.play([Plan(case, start=0.1)], trouble)

    assert attempt.outcome == "returned"


def test_a_gift_that_comes_during_a_recipe_is_not_its_product(machine):
    (attempt,) = machine.play([Plan("craft", start=0.5)], [("bob_gives_bread", 0.12)])

    assert [item.name for item in attempt.result.made] == ["Apple Pie"]


@pytest.mark.parametrize("case", ["recall", "recall_to_no_house", "take_a_barred_portal", "unlock"])
@pytest.mark.parametrize("diversion", ["alice_dies", "alice_is_teleported"])
def test_a_diversion_before_the_server_reads_the_request_is_no_success(case, diversion):
    """The referee raises if the outcome is false."""
    machine = Outcomes()
    machine.log_in(delay=0.3)

    (attempt,) = machine.play([Plan(case)], [("answers_stall", 0.0), (diversion, 0.1)])

    assert attempt.outcome != "returned" or attempt.call.happened()


def test_a_teleport_of_anothers_doing_is_not_the_portals(machine):
    trouble = [("the_server_is_silent", 0.0), ("alice_is_teleported", 5.0)]

    (attempt,) = machine.play([Plan("take_a_portal", start=0.1)], trouble)

    assert attempt.outcome != "returned"


async def does_nothing(client, item, timeout):
    pass


async def denies_it(client, item, timeout, drop=Client.drop):
    await drop(client, item)
    raise ActionRefused("No.")


async def never_ends(client, item, timeout):
    await client.sleep(1000)


@pytest.mark.parametrize(
    ("drop", "invariant"),
    [
        (does_nothing, referee.TRUE_SUCCESS),
        (denies_it, referee.TRUE_REFUSAL),
        (never_ends, referee.ENDS),
    ],
)
def test_a_verb_that_lies_is_caught(machine, monkeypatch, drop, invariant):
    monkeypatch.setattr(Client, "drop", drop)

    with pytest.raises(Violation, match=invariant):
        machine.play([Plan("drop")])


def test_a_long_run_goes_on_where_it_stopped(tmp_path, monkeypatch):
    seeds = []

    def run_chunk(seed, loss, sessions, shrink):
        seeds.append(seed)
        return {"game_seconds": 43_200}

    monkeypatch.setattr("benchmarks.outcomes.run_chunk", run_chunk)
    for days in "12":
        assert CliRunner().invoke(main, [str(tmp_path), "--days", days]).exit_code == 0

    assert seeds == [0, 1, 2, 3]
    totals = json.loads((tmp_path / "progress.json").read_text())["totals"]
    assert totals["loss 0.3"]["game_seconds"] == 2 * 86_400
