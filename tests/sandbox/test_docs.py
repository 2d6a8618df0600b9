import re
from pathlib import Path

from portalspace.sandbox import Sandbox

PAGE = (Path(__file__).parents[2] / "docs" / "sandbox.md").read_text(encoding="utf-8")


def test_the_sample_runs():
    (sample,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    exec(sample, {})


def test_every_public_name_is_described():
    names = [name for name in dir(Sandbox) if not name.startswith("_")]
    assert [name for name in names if f"`{name}" not in PAGE] == []
