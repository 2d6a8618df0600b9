"""One place in a record's layout, and the marks that say when it is filled."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from portalspace.net.messages.codec.kinds import Governed, Kind


class If:
    """The field is sent when a bit of `mask` is set in an earlier word: by default, the latest.

    An absent field has its default, and any other value sets the bits.
    """

    def __init__(self, mask: int, word: str | None = None) -> None:
        self.mask = mask
        self.word = word
        self.sets = mask


class IfAny(If):
    """The field is sent when an earlier count is not zero."""

    def __init__(self, word: str) -> None:
        super().__init__(-1, word)
        self.sets = 0


class Trailing:
    """The field is last, and the message may end before it."""


class Count:
    """A tuple's length is in an earlier word (by default, the latest), from bit `shift` up."""

    def __init__(self, word: str | None = None, shift: int = 0) -> None:
        self.word = word
        self.shift = shift


class Slot(NamedTuple):
    """A field, or (`wire_only`) a flag word, count, constant or padding that is no field."""

    name: str
    kind: Kind | Governed
    wire_only: bool
    default: Any
    condition: If | Trailing | None
    word: str

    def bits(self, value: Any) -> int:
        """What `value` adds to the governing word."""
        if isinstance(self.condition, If):
            return self.condition.sets if value != self.default else 0
        assert isinstance(self.kind, Governed)
        return self.kind.bits(value)

    def is_sent(self, value: Any, words: Mapping[str, int]) -> bool:
        if isinstance(self.condition, If):
            return words[self.word] & self.condition.mask != 0
        return bool(value != self.default)
