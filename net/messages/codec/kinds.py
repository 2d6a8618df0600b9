"""The ways in which one value is laid out.

A reader takes the whole message and an offset, and returns the value and the next offset. Running
off the end raises `struct.error` or `MalformedMessage`. A writer appends to the message so far.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from struct import Struct
from typing import Any

from portalspace.net.messages.codec.errors import MalformedMessage, UnencodableMessage
from portalspace.net.messages.codec.table import DEFAULT_BUCKETS, Table

WORD = Struct("<I")
HALF = Struct("<H")
HALVES = Struct("<HH")


class Kind(ABC):
    """A layout that needs nothing but its own bytes."""

    @abstractmethod
    def read(self, data: bytes, at: int) -> tuple[Any, int]: ...

    @abstractmethod
    def write(self, out: bytearray, value: Any) -> None: ...


class Governed(ABC):
    """A layout that depends on an earlier word of the record: by default, the latest."""

    word: str | None = None

    @abstractmethod
    def read(self, data: bytes, at: int, word: int) -> tuple[Any, int]: ...

    @abstractmethod
    def bits(self, value: Any) -> int:
        """What `value` adds to the word."""

    @abstractmethod
    def write(self, out: bytearray, value: Any) -> None: ...


class Fixed(Kind):
    """A `struct` format. `build` makes the value from its numbers, and `flatten` undoes that."""

    def __init__(
        self,
        codes: str,
        build: Callable[..., Any] | None = None,
        flatten: Callable[[Any], Iterable[Any]] | None = None,
    ) -> None:
        self.codes = codes
        self.build = build
        self._flatten = flatten
        self._struct = Struct("<" + codes)

    def read(self, data: bytes, at: int) -> tuple[Any, int]:
        numbers = self._struct.unpack_from(data, at)
        return self.build(*numbers) if self.build else numbers[0], at + self._struct.size

    def write(self, out: bytearray, value: Any) -> None:
        pack = self._struct.pack
        out += pack(*self._flatten(value)) if self._flatten else pack(value)


class SizeOfRest(Fixed):
    """The number of bytes that follow in the record, plus `excess`. Readers ignore it."""

    def __init__(self, excess: int = 0) -> None:
        super().__init__("I")
        self.excess = excess


class Padding(Kind):
    """Zeros up to a multiple of four bytes from the start of the message."""

    def read(self, data: bytes, at: int) -> tuple[None, int]:
        return None, at + 3 & ~3

    def write(self, out: bytearray, value: object) -> None:
        out += bytes(-len(out) % 4)


class Packed(Kind):
    """Up to 31 bits in two or four bytes. A data id sheds `base`, its type; 0 means none."""

    def __init__(self, base: int = 0) -> None:
        self.base = base

    def read(self, data: bytes, at: int) -> tuple[int, int]:
        (value,) = HALF.unpack_from(data, at)
        if value & 0x8000:
            at += 2
            value = (value & 0x7FFF) << 16 | HALF.unpack_from(data, at)[0]
        return value and value | self.base, at + 2

    def write(self, out: bytearray, value: int) -> None:
        if not 0 <= value < 1 << 31:
            raise UnencodableMessage(f"{value} does not fit in 31 bits")
        value &= ~self.base
        out += (
            HALVES.pack(value >> 16 | 0x8000, value & 0xFFFF) if value >> 15 else HALF.pack(value)
        )


class Remainder(Kind):
    """The rest of the message, uninterpreted."""

    def read(self, data: bytes, at: int) -> tuple[bytes, int]:
        return data[at:], len(data)

    def write(self, out: bytearray, value: bytes) -> None:
        out += value


class Bits(Governed):
    """The bits of a word under `mask`, in place. One bit alone is a bool."""

    def __init__(self, mask: int, word: str | None = None) -> None:
        self.mask = mask
        self.word = word
        self._single = mask.bit_count() == 1

    def read(self, data: bytes, at: int, word: int) -> tuple[int, int]:
        return word & self.mask != 0 if self._single else word & self.mask, at

    def bits(self, value: int) -> int:
        if self._single:
            return self.mask if value else 0
        if value & ~self.mask:
            raise UnencodableMessage(f"{value:#x} has bits outside {self.mask:#x}")
        return value

    def write(self, out: bytearray, value: int) -> None:
        """The word has carried it."""


def check_count(count: int, data: bytes, at: int) -> None:
    """Every item takes a byte or more, so the message's length bounds every list."""
    if count and count > len(data) - at:
        raise MalformedMessage(f"a count of {count} with {max(len(data) - at, 0)} bytes left")


def read_items(item: Kind, count: int, data: bytes, at: int) -> tuple[tuple[Any, ...], int]:
    check_count(count, data, at)
    items = []
    for _ in range(count):
        value, at = item.read(data, at)
        items.append(value)
    return tuple(items), at


def write_items(item: Kind, out: bytearray, values: Iterable[Any]) -> None:
    for value in values:
        item.write(out, value)


class Listed(Kind):
    """A 32-bit count, then the items."""

    def __init__(self, item: Kind) -> None:
        self.item = item

    def read(self, data: bytes, at: int) -> tuple[tuple[Any, ...], int]:
        return read_items(self.item, WORD.unpack_from(data, at)[0], data, at + 4)

    def write(self, out: bytearray, value: Sequence[Any]) -> None:
        out += WORD.pack(len(value))
        write_items(self.item, out, value)


class Counted(Governed):
    """Items whose count is in an earlier word, from bit `shift` up."""

    def __init__(self, item: Kind, word: str | None, shift: int) -> None:
        self.item = item
        self.word = word
        self.shift = shift

    def read(self, data: bytes, at: int, word: int) -> tuple[tuple[Any, ...], int]:
        count = word >> self.shift
        return read_items(self.item, count, data, at) if count else ((), at)

    def bits(self, value: Sequence[Any]) -> int:
        return len(value) << self.shift

    def write(self, out: bytearray, value: Sequence[Any]) -> None:
        write_items(self.item, out, value)


class Hashed(Kind):
    """A 16-bit count and the sender's bucket count, then keys and values in turn."""

    def __init__(self, key: Kind, value: Kind) -> None:
        self.key = key
        self.value = value

    def read(self, data: bytes, at: int) -> tuple[Table[Any, Any], int]:
        count, buckets = HALVES.unpack_from(data, at)
        at += 4
        check_count(count, data, at)
        entries = []
        for _ in range(count):
            key, at = self.key.read(data, at)
            value, at = self.value.read(data, at)
            entries.append((key, value))
        return Table(entries, buckets), at

    def write(self, out: bytearray, value: Mapping[Any, Any]) -> None:
        out += HALVES.pack(
            len(value), value.buckets if isinstance(value, Table) else DEFAULT_BUCKETS
        )
        for key, entry in value.items():
            self.key.write(out, key)
            self.value.write(out, entry)
