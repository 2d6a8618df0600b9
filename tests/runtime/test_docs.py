import re
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["runtime", "explorer"])
def test_the_sample_runs_and_its_assertions_hold(page):
    text = (Path(__file__).parents[2] / "docs" / f"{page}.md").read_text(encoding="utf-8")
    [code] = re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    exec(code, {"__name__": page})
