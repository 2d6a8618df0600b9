"""A user's own Python file, named on the command line as `FILE.py:NAME`."""

import contextlib
import importlib.machinery
import importlib.util
import inspect
import sys
from collections.abc import Awaitable, Callable
from typing import Any

from portalspace.actors.errors import ConfigError
from portalspace.hosting.paths import user_path


def load_named(spec: str) -> object:
    """The object that `FILE.py:NAME` names. The file can import its neighbours, as a script can."""
    file, _, name = spec.strip().rpartition(":")
    path, name = user_path(file.strip()), name.strip()
    if not name.isidentifier() or path.suffix.lower() != ".py":
        raise ConfigError(f"{spec!r} is not of the form FILE.py:NAME")
    if not path.is_file():
        raise ConfigError(f"there is no file {path}")
    module_name = f"portalspace_user_{path.stem}"
    loader = importlib.machinery.SourceFileLoader(module_name, str(path.resolve()))
    found = importlib.util.spec_from_file_location(module_name, loader.path, loader=loader)
    assert found is not None
    module = sys.modules[module_name] = importlib.util.module_from_spec(found)
    sys.path.insert(0, str(path.resolve().parent))
    try:
        loader.exec_module(module)
    except Exception as error:
        raise ConfigError(f"cannot load {path}: {type(error).__name__}: {error}") from error
    if not hasattr(module, name):
        raise ConfigError(f"{path} defines no {name}")
    return getattr(module, name)


def load_bot(spec: str) -> Callable[[Any], Awaitable[object]]:
    function = load_named(spec)
    if inspect.iscoroutinefunction(function):
        with contextlib.suppress(TypeError):
            inspect.signature(function).bind("client")
            return function
    raise ConfigError(f"{spec} must be an `async def` that takes one argument, the client")
