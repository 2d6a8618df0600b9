import re

import pytest

from examples import pykka_race
from portalspace.runtime.search import explore
from tests import checkout


@pytest.mark.parametrize("page", ["runtime", "explorer", "writing-scenarios", "pykka"])
def test_the_sample_runs_and_its_assertions_hold(page):
    [code], names = checkout.samples(page), {"__name__": page}
    exec(code, names)
    for test in [each for name, each in names.items() if name.startswith("test_")]:
        test()


def test_the_readme_shows_the_race_that_is_found():
    readme = (checkout.ROOT / "README.md").read_text(encoding="utf-8")
    [code] = [each for each in re.findall("```python\n(.*?)```", readme, re.S) if "pykka" in each]
    exec(code, names := {"__name__": "readme"})
    for shopping in (names["shopping"], pykka_race.shopping):
        assert str(explore(shopping)).partition("The race is")[2] in readme
