import gc

import pytest

from portalspace.runtime.garbage import rare_collections


def collections():
    return sum(generation["collections"] for generation in gc.get_stats())


def test_a_burst_of_objects_starts_no_collection_but_growth_does():
    with rare_collections(10_000):
        gc.collect()
        before = collections()
        kept = [[] for _ in range(5_000)]
        assert collections() == before
        kept += [[] for _ in range(6_000)]
        assert collections() > before


def test_the_programs_own_pace_returns_after_an_error():
    before = gc.get_threshold()
    with pytest.raises(KeyError), rare_collections():
        raise KeyError
    assert gc.get_threshold() == before
