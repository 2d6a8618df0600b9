"""Rewrites the generated files. Run `python -m tools.generate` from the top of the checkout."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from tools import blocking, exports, messages

ROOT = Path(__file__).parent.parent

FILES: dict[str, Callable[[], str]] = {
    "client/__init__.py": exports.source,
    "client/api/blocking_calls.py": blocking.source,
    "docs/messages.md": messages.source,
}


def wanted(name: str) -> str:
    """What the file should hold. Ruff lays Python out, and drops the imports that it can spare."""
    text = FILES[name]()
    if name.endswith(".py"):
        for command in (["check", "--fix-only"], ["format"]):
            text = subprocess.run(
                [sys.executable, "-m", "ruff", *command, "--quiet", "--stdin-filename", name],
                input=text,
                stdout=subprocess.PIPE,
                encoding="utf-8",
                cwd=ROOT,
                check=True,
            ).stdout
    return text


if __name__ == "__main__":
    for name in FILES:
        (ROOT / name).write_text(wanted(name), encoding="utf-8", newline="\n")
