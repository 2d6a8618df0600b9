"""The ISAAC key streams that mask checksums, one for each direction."""

from array import array
from functools import cache

_MASK = 0xFFFFFFFF
_BLOCK = 256
_GOLDEN_RATIO = 0x9E3779B9
_MIX_SHIFTS = (11, -2, 8, -16, 10, -4, 8, -9)  # negative is to the right


def _mix(words: list[int]) -> None:
    for i, shift in enumerate(_MIX_SHIFTS):
        following = words[(i + 1) % 8]
        words[i] ^= (following << shift if shift > 0 else following >> -shift) & _MASK
        words[(i + 3) % 8] = (words[(i + 3) % 8] + words[i]) & _MASK
        words[(i + 1) % 8] = (following + words[(i + 2) % 8]) & _MASK


@cache
def _initial_memory() -> tuple[int, ...]:
    """The game seeds only ISAAC's accumulators, so every stream starts from the same memory."""
    words = [_GOLDEN_RATIO] * 8
    for _ in range(4):
        _mix(words)
    memory = [0] * _BLOCK
    for start in 2 * list(range(0, _BLOCK, 8)):
        words = [(word + memory[start + i]) & _MASK for i, word in enumerate(words)]
        _mix(words)
        memory[start : start + 8] = words
    return tuple(memory)


class KeyStream:
    """The keys of one direction that are still unused, generated when first needed."""

    __slots__ = ("_accumulators", "_memory", "_unused")

    def __init__(self, seed: int) -> None:
        self._accumulators = (seed, seed, seed)
        self._memory = array("I")
        self._unused = array("I")

    def take(self) -> int:
        """The sender's next key."""
        if not self._unused:
            self._generate_block()
        return self._unused.pop(0)

    def accept(self, key: int, reach: int) -> bool:
        """Spend `key` if at most `reach` unused keys come before it."""
        unused = self._unused
        searched = 0
        while searched <= reach:
            if searched == len(unused):
                self._generate_block()
            try:
                del unused[unused.index(key, searched, reach + 1)]
            except ValueError:
                searched = len(unused)
            else:
                return True
        return False

    def _generate_block(self) -> None:
        memory = list(self._memory or _initial_memory())
        a, b, c = self._accumulators
        c = (c + 1) & _MASK
        b += c
        block = []
        for i in range(_BLOCK):
            step = i & 3
            if step & 1:
                a ^= a >> (6 if step == 1 else 16)
            else:
                a ^= a << (13 if step == 0 else 2)
            a = (a + memory[i ^ 128]) & _MASK
            x = memory[i]
            memory[i] = y = (memory[(x >> 2) & 255] + a + b) & _MASK
            b = (memory[(y >> 10) & 255] + x) & _MASK
            block.append(b)
        self._accumulators = (a, b, c)
        self._memory = array("I", memory)
        self._unused.extend(reversed(block))
