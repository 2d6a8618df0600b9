"""The fuzzers run outside the suite. This keeps their targets working."""

import importlib
from random import Random

import pytest

from fuzz import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_accepts_its_own_seeds(name):
    target = importlib.import_module(f"fuzz.{name}")
    first, *_, last = target.seeds()
    target.check(first)
    target.check(target.mutate(last, Random(0)) if hasattr(target, "mutate") else last)
