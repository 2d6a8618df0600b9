import re

import pytest

from portalspace import ConfigError
from portalspace.swarm.accounts import LAST_NUMBER, Accounts
from portalspace.swarm.workload import Workload


@pytest.mark.parametrize(
    ("pattern", "seventh"),
    [("load{n}", "load7"), (" load{N:03}x ", "load007x"), ("{}", "7"), ("a{:02d}", "a07")],
)
def test_a_pattern_numbers_the_accounts(pattern, seventh):
    assert Accounts(pattern).account(7) == seventh


@pytest.mark.parametrize("pattern", ["load", "a{n}{n}", "{n.real}", "{n:999999}", "a{n"])
def test_any_other_pattern_is_refused_with_an_example(pattern):
    with pytest.raises(ConfigError, match=r"as in load\{n\}"):
        Accounts(pattern)


def test_characters_have_distinct_names_of_letters_alone():
    numbers = [*range(1000), *range(LAST_NUMBER - 100, LAST_NUMBER + 1)]
    names = [Accounts(pattern).character(n) for pattern in ("a{n}", "b{n}") for n in numbers]
    assert len(set(names)) == len(names)
    assert all(re.fullmatch("[A-Z][a-z]{9} [A-Z][a-z]{9}", name) for name in names)


@pytest.mark.parametrize(("clients", "processes"), [(10, 3), (2, 8), (7, 1)])
def test_the_processes_share_the_accounts_and_the_ramp(clients, processes):
    workload = Workload(server=None, clients=clients, first=5, processes=processes, ramp=20)
    shares = workload.shares()
    assert [number for share in shares for number in share.numbers] == list(workload.numbers)
    assert len(shares) == min(clients, processes)
    assert sum(share.ramp for share in shares) == pytest.approx(20)
    assert sum(share.in_flight for share in shares) <= workload.in_flight
