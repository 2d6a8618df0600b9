"""A DAT file: a B-tree of numbered entries, each stored as a chain of blocks."""

import bisect
import enum
import functools
import itertools
import struct
import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol, TypeVar

from portalspace.world.dat.cursor import Cursor
from portalspace.world.dat.errors import DatError, Malformed

MAX_ENTRY_SIZE = 16 * 2**20
MAX_TREE_DEPTH = 16
CACHED_NODES = 128
ITERATION_ID = 0xFFFF0001

MAGIC = 0x5442
HEADER_OFFSET = 0x140
HEADER = struct.Struct("<5I12xI")
_HEADER_END = HEADER_OFFSET + HEADER.size
_BLOCK_SIZES = range(64, 2**16 + 1)
LINK_SIZE = 4
NODE_CAPACITY = 61
NODE_SIZE = 1716
_LEAF_MARKERS = (0, 0xCDCDCDCD)
COMPRESSED = 0x1

T = TypeVar("T")


class Buffer(Protocol):
    """Bytes or a memory map. Slicing keeps no position, so threads can share it."""

    def __len__(self) -> int: ...

    def __getitem__(self, span: slice, /) -> bytes: ...


class DatKind(enum.IntEnum):
    PORTAL = 1
    CELL = 2
    LANGUAGE = 3


class Header(NamedTuple):
    magic: int
    block_size: int
    file_size: int
    kind: int
    subset: int
    root_offset: int


class Entry(NamedTuple):
    flags: int
    id: int
    offset: int
    size: int


class Node(NamedTuple):
    """Child i holds the ids below entry i. A leaf has no children."""

    children: tuple[int, ...]
    entries: tuple[Entry, ...]


class Container:
    """Reads on demand, so damage raises DatError when it is reached. `name` is for errors."""

    def __init__(self, buffer: Buffer, name: str, kind: DatKind) -> None:
        self.name = name
        self._buffer = buffer
        self.header = self._read_header(kind)
        self.node = functools.lru_cache(CACHED_NODES)(self._read_node)

    def read(self, entry_id: int) -> bytes | None:
        """The entry's bytes, or None if there is no such entry."""
        try:
            entry = self._find(entry_id)
            if entry is None:
                return None
            data = self._read_chain(entry.offset, entry.size)
            return _inflate(data) if entry.flags & COMPRESSED else data
        except Malformed as fault:
            raise self._damaged(entry_id, fault) from None

    def parse(self, entry_id: int, parser: Callable[[Cursor], T]) -> T | None:
        """Hands `parser` what follows the id with which an entry starts."""
        data = self.read(entry_id)
        if data is None:
            return None
        cursor = Cursor(data)
        try:
            if cursor.u32() != entry_id:
                raise Malformed("it holds another entry's data")
            return parser(cursor)
        except Malformed as fault:
            raise self._damaged(entry_id, fault) from None

    def require(self, entry_id: int, parser: Callable[[Cursor], T]) -> T:
        """As `parse`, for an entry that another one names."""
        found = self.parse(entry_id, parser)
        if found is None:
            raise DatError(f"{self.name} lacks 0x{entry_id:08X}")
        return found

    def ids(self) -> Iterator[int]:
        """Of every entry, in no particular order."""
        waiting, seen = [self.header.root_offset], set()
        try:
            while waiting:
                if (offset := waiting.pop()) in seen:
                    raise Malformed("it runs in a circle")
                seen.add(offset)
                children, entries = self._read_node(offset)
                waiting += children
                yield from (entry.id for entry in entries)
        except Malformed as fault:
            raise DatError(f"{self.name} is damaged: cannot list it, as {fault}") from None

    def iteration(self) -> int:
        """The data's version, which a server compares with its own at login."""
        data = self.read(ITERATION_ID) or b""
        total = int.from_bytes(data[:4], "little", signed=True)
        if len(data) < 4 or total < 0:
            raise DatError(f"{self.name} is damaged: it has no iteration number")
        return total

    def _damaged(self, entry_id: int, fault: Malformed) -> DatError:
        return DatError(f"{self.name} is damaged: cannot read 0x{entry_id:08X}, as {fault}")

    def _read_header(self, kind: DatKind) -> Header:
        size = len(self._buffer)
        if size < _HEADER_END:
            raise DatError(f"{self.name} is not a DAT file: it has only {size} bytes")
        header = Header(*HEADER.unpack(self._buffer[HEADER_OFFSET:_HEADER_END]))
        if header.magic != MAGIC:
            raise DatError(f"{self.name} is not a DAT file")
        if header.kind != kind:
            found = next((k.name.lower() for k in DatKind if k == header.kind), "unknown")
            raise DatError(f"{self.name} holds {found} data, not {kind.name.lower()} data")
        if header.file_size > size:
            raise DatError(f"{self.name} is cut short: it has {size} of {header.file_size} bytes")
        if header.block_size not in _BLOCK_SIZES:
            raise DatError(f"{self.name} is damaged: its block size is {header.block_size}")
        return header

    def _find(self, entry_id: int) -> Entry | None:
        offset = self.header.root_offset
        for _ in range(MAX_TREE_DEPTH):
            children, entries = self.node(offset)
            index = bisect.bisect_left(entries, entry_id, key=lambda entry: entry.id)
            if index < len(entries) and entries[index].id == entry_id:
                return entries[index]
            if not children:
                return None
            offset = children[index]
        raise Malformed(f"the directory is more than {MAX_TREE_DEPTH} levels deep")

    def _read_node(self, offset: int) -> Node:
        cursor = Cursor(self._read_chain(offset, NODE_SIZE))
        children = cursor.unpack(f"{NODE_CAPACITY + 1}I")
        count = cursor.u32()
        if count > NODE_CAPACITY:
            raise Malformed(f"a directory node claims {count} entries")
        entries = tuple(Entry(*cursor.unpack("H2x3I8x")) for _ in range(count))
        if any(first.id >= second.id for first, second in itertools.pairwise(entries)):
            raise Malformed("the directory is out of order")
        return Node(() if children[0] in _LEAF_MARKERS else children[: count + 1], entries)

    def _read_chain(self, offset: int, size: int) -> bytes:
        _check_size(size)
        pieces: dict[int, bytes] = {}
        while size > 0:
            length = min(size, self.header.block_size - LINK_SIZE)
            end = offset + LINK_SIZE + length
            if offset < _HEADER_END or end > len(self._buffer):
                raise Malformed("a chain of blocks ends early or leaves the file")
            if offset in pieces:
                raise Malformed("a chain of blocks runs in a circle")
            block = self._buffer[offset:end]
            pieces[offset] = block[LINK_SIZE:]
            offset = int.from_bytes(block[:LINK_SIZE], "little")
            size -= length
        return b"".join(pieces.values())


def _check_size(size: int) -> None:
    if size > MAX_ENTRY_SIZE:
        raise Malformed(f"it claims {size} bytes, and the limit is {MAX_ENTRY_SIZE}")


def _inflate(data: bytes) -> bytes:
    size = Cursor(data).u32()
    _check_size(size)
    inflater = zlib.decompressobj()
    try:
        inflated = inflater.decompress(data[4:], size + 1)
    except zlib.error as error:
        raise Malformed(f"it does not decompress ({error})") from None
    if len(inflated) != size or not inflater.eof:
        raise Malformed(f"it does not decompress to its stated {size} bytes")
    return inflated
