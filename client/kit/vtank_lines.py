"""VTank's files hold one value on each line."""

import math
import os
from pathlib import Path
from typing import NoReturn

from portalspace import ConfigError

SIZE_LIMIT = 4 << 20


def signed(number: int) -> int:
    """Decal keeps every whole number in 32 bits, with a sign."""
    return (number + 2**31) % 2**32 - 2**31


class VTankLines:
    """Reads a file's values in order. Each method raises ConfigError, with the line's number."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(os.path.expanduser(path))  # noqa: PTH111
        self.number = 0
        """The number of the line that was read last."""
        try:
            with self.path.open("rb") as file:
                data = file.read(SIZE_LIMIT + 1)
            if len(data) > SIZE_LIMIT:
                raise ConfigError(f"{self.path} is larger than {SIZE_LIMIT >> 20} MiB")
            text = data.decode("utf-8-sig")
        except OSError as error:
            raise ConfigError(f"cannot read {self.path}: {error.strerror}") from None
        except UnicodeDecodeError as error:
            self.number = error.object.count(b"\n", 0, error.start) + 1
            self.fail("the file must be saved as UTF-8")
        self._lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
        self._last_used = text.rstrip().count("\n") + 1

    @property
    def at_end(self) -> bool:
        """Whether only blank lines are left."""
        return self.number >= self._last_used

    def fail(self, complaint: str) -> NoReturn:
        raise ConfigError(f"{self.path}, line {self.number}: {complaint}")

    def text(self, what: str) -> str:
        self.number += 1
        if self.number > len(self._lines):
            self.fail(f"the file ends before {what}")
        return self._lines[self.number - 1]

    def integer(self, what: str, least: int = -(2**31), most: int = 2**32 - 1) -> int:
        return self.as_integer(self.text(what), what, least, most)

    def as_integer(self, text: str, what: str, least: int = -(2**31), most: int = 2**32 - 1) -> int:
        """Reads a part of the last line."""
        try:
            number = int(text)
        except ValueError:
            self.fail(f"{what} must be a whole number, not {text[:30]!r}")
        if not least <= number <= most:
            self.fail(f"{what} must be from {least} to {most}")
        return number

    def decimal(self, what: str) -> float:
        return self.as_decimal(self.text(what), what)

    def as_decimal(self, text: str, what: str) -> float:
        """VTank writes the decimal comma of the player's language, if it has one."""
        try:
            number = float(text.replace(",", "."))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            self.fail(f"{what} must be a number, not {text[:30]!r}")
        return number

    def skip(self, length: int, what: str) -> None:
        """A length counts two characters for each line's end, however the file was saved."""
        while length > 0:
            length -= len(self.text(f"the end of {what}")) + 2
