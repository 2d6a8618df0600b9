import inspect

import pytest

import portalspace
from tools import generate


@pytest.mark.parametrize("name", generate.FILES)
def test_a_generated_file_is_current(name):
    written = (generate.ROOT / name).read_text(encoding="utf-8")
    assert written == generate.wanted(name), "run `python -m tools.generate`"


def test_the_blocking_client_has_every_async_method_with_its_signature():
    for name, method in inspect.getmembers(portalspace.Client, inspect.iscoroutinefunction):
        if not name.startswith("_"):
            twin = getattr(portalspace.BlockingClient, name)
            assert not inspect.iscoroutinefunction(twin)
            assert inspect.signature(twin) == inspect.signature(method)
