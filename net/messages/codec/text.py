"""Text on the wire, and what of it ACE can read."""

import codecs

from portalspace.net.messages.codec.errors import MalformedMessage, UnreadableText
from portalspace.net.messages.codec.kinds import HALF, Kind

MAX_TEXT = 0xFFFE
MAX_TURBINE_TEXT = 255

# Python's cp1252 refuses five bytes that ACE passes through as control characters.
_WINDOWS_1252 = "".join(
    bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256)
)
_TO_WINDOWS_1252 = codecs.charmap_build(_WINDOWS_1252)


def check_text(text: str) -> None:
    """Raises `UnreadableText`, with the reason, unless ACE would read `text` as it was typed."""
    if len(text) > MAX_TEXT:
        raise UnreadableText(f"the text has {len(text)} characters; the limit is {MAX_TEXT}")
    if not text.isascii():
        at, character = next((at, c) for at, c in enumerate(text, 1) if not c.isascii())
        raise UnreadableText(
            f"the server reads only ASCII text, and character {at} is {character!r}"
        )


def check_turbine_text(text: str) -> None:
    """Like `check_text` for Turbine chat, which carries any character but only short lines."""
    length = len(text.encode("utf-16-le", "replace")) // 2
    if length > MAX_TURBINE_TEXT:
        raise UnreadableText(
            f"the text has {length} characters; the server garbles chat past {MAX_TURBINE_TEXT}"
        )


def _take(data: bytes, start: int, end: int) -> bytes:
    if not start <= end <= len(data):
        raise MalformedMessage("text runs past the end")
    return data[start:end]


class Text(Kind):
    """A 16-bit length and Windows-1252, padded to four bytes. Other characters become `?`."""

    def read(self, data: bytes, at: int) -> tuple[str, int]:
        (length,) = HALF.unpack_from(data, at)
        raw = _take(data, at + 2, at + 2 + length)
        return codecs.charmap_decode(raw, "strict", _WINDOWS_1252)[0], at + (length + 5 & ~3)

    def write(self, out: bytearray, value: str) -> None:
        raw = codecs.charmap_encode(value, "replace", _TO_WINDOWS_1252)[0]
        out += HALF.pack(len(raw)) + raw + bytes((2 - len(raw)) % 4)


class ClientText(Text):
    """ACE reads these as UTF-8 but counts characters, so only ASCII survives."""

    def write(self, out: bytearray, value: str) -> None:
        check_text(value)
        super().write(out, value)


class WideText(Kind):
    """UTF-16 after a length of one byte, or of two (high first, top bit set) from 128.

    With `trailer`, the text runs up to that many last bytes of the message whatever its length
    says: ACE writes a wrong one from 256 characters on.
    """

    def __init__(self, trailer: int = 0) -> None:
        self.trailer = trailer

    def read(self, data: bytes, at: int) -> tuple[str, int]:
        (length,) = _take(data, at, at + 1)
        if length & 0x80:
            at += 1
            length = (length & 0x7F) << 8 | _take(data, at, at + 1)[0]
        at += 1
        end = at + 2 * length
        if self.trailer:
            end = max(end, len(data) - self.trailer)
        return _take(data, at, end).decode("utf-16-le", "replace"), end

    def write(self, out: bytearray, value: str) -> None:
        raw = value.encode("utf-16-le", "replace")
        length = len(raw) // 2
        out += bytes([length]) if length < 0x80 else (length + 0x8000).to_bytes(2, "big")
        out += raw


class ClientWideText(WideText):
    def write(self, out: bytearray, value: str) -> None:
        check_turbine_text(value)
        super().write(out, value)
