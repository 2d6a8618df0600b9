"""Opens the user's own game data, once for all the clients of a process."""

import contextlib
import functools
import logging
import mmap
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import attrs

from portalspace.hosting.paths import AnyPath, user_path
from portalspace.world.dat.container import Container, DatKind
from portalspace.world.dat.errors import DatError
from portalspace.world.dat.geometry import DatGeometry
from portalspace.world.dat.tables import read_tables
from portalspace.world.geometry import Geometry
from portalspace.world.rules.tables import Tables

PORTAL_FILE = "client_portal.dat"
CELL_FILE = "client_cell_1.dat"
CACHED_FOLDERS = 4

logger = logging.getLogger("portalspace.geometry")


@attrs.frozen(eq=False)
class Dats:
    """Safe on any thread."""

    folder: Path
    geometry: Geometry
    portal_iteration: int
    cell_iteration: int
    tables: Tables = attrs.field(repr=False)


class _File(NamedTuple):
    """Size and time are here so that a file which was replaced is opened anew."""

    path: Path
    size: int
    modified: int


_lock = threading.Lock()


def open_dats(directory: AnyPath) -> Dats:
    """Maps the two files in `directory`, or raises DatError.

    The same unchanged files give the same object, and stay mapped for the next caller.
    """
    with _reading(directory) as files, _lock:
        return _load(*files)


def open_files(directory: AnyPath) -> tuple[Container, Container]:
    """The portal file and the cell file, with nothing read. Their errors leave out the folder."""
    with _reading(directory) as (portal, cell):
        return _map(portal, DatKind.PORTAL, PORTAL_FILE), _map(cell, DatKind.CELL, CELL_FILE)


@contextlib.contextmanager
def _reading(directory: AnyPath) -> Iterator[tuple[_File, _File]]:
    folder = user_path(directory)
    try:
        yield _find(folder, PORTAL_FILE), _find(folder, CELL_FILE)
    except OSError as error:
        raise DatError(f"{error.filename or folder} cannot be read: {error.strerror}") from error


def _find(folder: Path, name: str) -> _File:
    if not folder.is_dir():
        raise DatError(f"{folder} is not a folder: name the one that holds {name}")
    matches = sorted(path for path in folder.iterdir() if path.name.lower() == name)
    if not matches:
        raise DatError(f"{folder / name} is missing")
    if len(matches) > 1:
        raise DatError(f"{matches[0]} and {matches[1].name} differ only in letter case: keep one")
    if not matches[0].is_file():
        raise DatError(f"{matches[0]} is not a file")
    status = matches[0].stat()
    return _File(folder.resolve() / matches[0].name, status.st_size, status.st_mtime_ns)


def _map(file: _File, kind: DatKind, name: str | None = None) -> Container:
    if file.size == 0:
        raise DatError(f"{file.path} is empty")
    with file.path.open("rb") as stream:
        buffer = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
    return Container(buffer, name or str(file.path), kind)


@functools.lru_cache(CACHED_FOLDERS)
def _load(portal_file: _File, cell_file: _File) -> Dats:
    portal, cell = _map(portal_file, DatKind.PORTAL), _map(cell_file, DatKind.CELL)
    geometry = DatGeometry(portal, cell)
    faults: list[str] = []
    tables = read_tables(portal, faults)
    for fault in faults:
        logger.warning("%s; what that table tells is unknown", fault)
    return Dats(
        folder=portal_file.path.parent,
        geometry=geometry,
        portal_iteration=portal.iteration(),
        cell_iteration=cell.iteration(),
        tables=tables,
    )
