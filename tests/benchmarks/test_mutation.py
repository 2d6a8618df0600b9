"""The planted faults still fit the source. Running them all is the benchmark's job."""

import pytest

from benchmarks import mutation

FAULTS = {fault.name: fault for fault in mutation.load()}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_fits_its_file(name):
    """If this fails, bring `benchmarks/planted_faults.toml` up to date with your change."""
    compile(FAULTS[name].planted(), name, "exec")


def test_a_planted_fault_is_caught_in_a_process_of_its_own():
    catch = mutation.search_with(FAULTS["a write to a slot does not move its epoch"])

    assert catch.invariant == "a write to a body slot moves its epoch"
