import pytest

from tests import checkout


@pytest.mark.parametrize("page", ["runtime", "explorer"])
def test_the_sample_runs_and_its_assertions_hold(page):
    [code] = checkout.samples(page)
    exec(code, {"__name__": page})
