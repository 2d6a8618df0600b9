"""Account names from a pattern, and a character's name for each."""

import hashlib
import re

from portalspace.actors.errors import ConfigError

LAST_NUMBER = 999_999

_PATTERN = re.compile(r"([^{}]*)\{\s*n?\s*(?::\s*0(\d)d?\s*)?\}([^{}]*)", re.IGNORECASE)
# The game's names are letters alone. These spell nothing that a server's list of taboos refuses.
_SYLLABLES = [consonant + vowel for consonant in "blmrv" for vowel in "aeo"] + ["ta"]
_SYLLABLES_IN_A_WORD = 5


class Accounts:
    """`load{n}` gives load1, load2 and so on, and `load{n:03}` gives load001."""

    def __init__(self, pattern: str) -> None:
        match = _PATTERN.fullmatch(pattern.strip())
        if match is None:
            raise ConfigError(
                f"the account pattern {pattern!r} needs one {{n}}, as in load{{n}} or load{{n:03}}"
            )
        self._before, self._width, self._after = match[1], int(match[2] or 0), match[3]

    def account(self, number: int) -> str:
        return f"{self._before}{number:0{self._width}}{self._after}"

    def character(self, number: int) -> str:
        """The second word spells the number, and the first keeps other swarms' names apart."""
        digest = hashlib.sha256(self.account(number).lower().encode()).digest()
        return f"{_spell(int.from_bytes(digest))} {_spell(number)}"


def _spell(number: int) -> str:
    base = len(_SYLLABLES)
    digits = (number // base**place % base for place in range(_SYLLABLES_IN_A_WORD))
    return "".join(_SYLLABLES[digit] for digit in digits).capitalize()
