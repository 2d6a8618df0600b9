"""A profile's regular expressions, which a stranger may have written."""

import math

import regex

from portalspace.kit.loot.items import CannotJudge

TIME_LIMIT = 0.05
"""Seconds of CPU time that one search may take."""

_PLAIN_CHOICES = 6
_LONGEST = 10_000
"""The most characters in a pattern, counting its repeats, which take memory to compile."""


class Pattern:
    """Case-sensitive and unanchored. `fault` says why the pattern cannot be used, if it cannot."""

    def __init__(self, source: str) -> None:
        self.source, self.fault = source, ""
        repeats = (int(count) or 1 for count in regex.findall(r"\{(\d{1,9})", source[:_LONGEST]))
        if len(source) * math.prod(repeats) > 10 * _LONGEST or len(source) > _LONGEST:
            self.fault = f"the pattern {self} is too large"
            return
        # Reading the clock costs more than most searches. Without repeats, few can be slow.
        is_plain = not regex.search(r"[*+?{]", source) and source.count("|") <= _PLAIN_CHOICES
        self._time_limit = None if is_plain else TIME_LIMIT
        try:
            self._compiled = regex.compile(source)
        except (regex.error, RecursionError, ValueError) as error:
            self.fault = f"the pattern {self} cannot be read: {error}"

    def __str__(self) -> str:
        return repr(self.source[:60])

    def is_in(self, text: str) -> bool:
        """A pattern that once ran out of time is not tried again."""
        if self.fault:
            raise CannotJudge(self.fault)
        if self._time_limit is None:  # Passing the argument costs as much as the search.
            return self._compiled.search(text) is not None
        try:
            return self._compiled.search(text, timeout=self._time_limit) is not None
        except TimeoutError:
            self.fault = f"the pattern {self} takes too long"
            raise CannotJudge(self.fault) from None
