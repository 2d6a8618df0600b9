"""A user's own Python file, named on the command line as `FILE.py:NAME`."""

import importlib.machinery
import importlib.util
import inspect
import sys
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from types import ModuleType

from portalspace.actors.errors import ConfigError
from portalspace.hosting.paths import user_path

AsyncFunction = Callable[..., Awaitable[object]]


def load_named(spec: str) -> object:
    """The object that `FILE.py:NAME` names."""
    path, name = split_spec(spec)
    return _member(load_module(path), name)


def load_bot(spec: str) -> AsyncFunction:
    path, name = split_spec(spec)
    return find_bot(load_module(path), name, {})


def split_spec(spec: str) -> tuple[Path, str]:
    """The file, which must exist, and the name."""
    file, _, name = spec.strip().rpartition(":")
    path, name = user_path(file.strip()), name.strip()
    if not name.isidentifier() or path.suffix.lower() != ".py":
        raise ConfigError(f"{spec!r} is not of the form FILE.py:NAME")
    if not path.is_file():
        raise ConfigError(f"there is no file {path}")
    return path, name


def load_module(path: Path) -> ModuleType:
    """Runs the file as it is now. It can import its neighbours, as a script can."""
    module_name, file = f"portalspace_user_{path.stem}", path.resolve()
    loader = importlib.machinery.SourceFileLoader(module_name, str(file))
    found = importlib.util.spec_from_file_location(module_name, loader.path, loader=loader)
    assert found is not None
    module = sys.modules[module_name] = importlib.util.module_from_spec(found)
    sys.path[:] = [str(file.parent), *(each for each in sys.path if each != str(file.parent))]
    try:
        exec(loader.source_to_code(file.read_bytes(), loader.path), vars(module))
    except (Exception, SystemExit) as error:
        raise ConfigError(f"cannot load {path}: {type(error).__name__}: {error}") from error
    return module


def find_bot(module: ModuleType, name: str, settings: Mapping[str, object]) -> AsyncFunction:
    """Checks that the function can be called with a client, and the settings as keywords."""
    function = _member(module, name)
    complaint = f"{name} must be an `async def` that takes one argument, the client"
    if not inspect.iscoroutinefunction(function):
        raise ConfigError(complaint)
    try:
        inspect.signature(function).bind("client", **settings)
    except TypeError as error:
        raise ConfigError(f"{complaint}, and then its settings: {error}") from None
    return function


def _member(module: ModuleType, name: str) -> object:
    if not hasattr(module, name):
        raise ConfigError(f"{module.__file__} defines no {name}")
    return getattr(module, name)
