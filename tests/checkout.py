"""The files beside the code: the manual, its samples and the examples."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def samples(name, language="python"):
    return re.findall(rf"^```{language}\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)
