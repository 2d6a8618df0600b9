"""File names, as people type them."""

import os
from pathlib import Path

AnyPath = str | os.PathLike[str]


def user_path(path: AnyPath) -> Path:
    """Expands a leading `~`. `Path.expanduser` would raise for a name such as `~old.py`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
