"""File names as people type them, and saving under one."""

import os
import shutil
import tempfile
from pathlib import Path

from portalspace.actors.errors import ConfigError

AnyPath = str | os.PathLike[str]


def user_path(path: AnyPath) -> Path:
    """Expands a leading `~`. `Path.expanduser` would raise for a name such as `~old.py`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def replace_file(path: AnyPath, data: bytes) -> None:
    """If it fails, it raises ConfigError and an earlier file is as it was."""
    target = user_path(path)
    try:
        if not target.is_file():
            target.write_bytes(data)
            return
        target = target.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.write_bytes(data)
            shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise ConfigError(f"cannot write {path}: {error.strerror}") from None
