"""The faults and overtakings of one simulated run, to record them or to repeat only some.

Each is named by what it happened to, such as the second datagram with a `Talk`, and not by when. So
it still means the same once an earlier one has been taken out.
"""

import contextlib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import attrs

from portalspace.net import messages as m
from portalspace.net.transport.faults import Fate, Link
from portalspace.net.transport.packet import Flag, parse_packet
from portalspace.sandbox import Sandbox

Name = tuple[str, int]
"""What something is, and how many of its kind have been before it."""

_FLAGS = {flag: name.lower() for name, flag in vars(Flag).items() if name.isupper()}
_UNTOLD = Flag.MASKED | Flag.FRAGMENTS


@attrs.frozen
class LinkFault:
    datagram: Name
    fate: Fate

    def __str__(self) -> str:
        fate = self.fate
        what = {
            "lost": fate.lost,
            f"{fate.late:.3f} s late": fate.late,
            "doubled": fate.copy_late is not None,
        }
        return f"{' and '.join(k for k, v in what.items() if v)}: {_in_words(self.datagram)}"


@attrs.frozen
class Overtaking:
    message: Name
    overtaken: Name

    def __str__(self) -> str:
        return f"{_in_words(self.message)} overtakes {_in_words(self.overtaken)}"


Deviation = LinkFault | Overtaking


class Deviations:
    """With a `script`, only its deviations happen. Without one, chance decides."""

    def __init__(self, script: Sequence[Deviation] | None = None) -> None:
        self.happened: list[Deviation] = []
        self.listener: Callable[[Deviation], object] = lambda deviation: None
        self._is_scripted = script is not None
        self._fates = {each.datagram: each.fate for each in script or () if type(each) is LinkFault}
        self._overtakers: dict[Name, list[Name]] = {}
        for each in script or ():
            if type(each) is Overtaking:
                self._overtakers.setdefault(each.overtaken, []).append(each.message)
        self._counts: Counter[str] = Counter()

    def watch(self, server: Sandbox) -> None:
        inbound, outbound = server.links
        for link, registry, words in (
            (inbound, m.CLIENT_MESSAGES, "to the server"),
            (outbound, m.SERVER_MESSAGES, "from the server"),
        ):
            link.referee = partial(self._decide_fate, link, link.faults, registry, words)

    def choose(self, waiting: dict[int, str], drawn: int) -> int:
        """Picks among the messages that may go next, by their places in the queue."""
        if len(waiting) > 1:
            names = {(what, self._counts[what]): place for place, what in waiting.items()}
            first = next(iter(names))
            if self._is_scripted:
                listed = (names[each] for each in self._overtakers.get(first, ()) if each in names)
                drawn = next(listed, 0)
            if drawn:
                self._note(Overtaking((waiting[drawn], self._counts[waiting[drawn]]), first))
        self._counts[waiting[drawn]] += 1
        return drawn

    def _decide_fate(
        self,
        link: Link[Any],
        from_settings: object,
        registry: m.Registry[Any],
        direction: str,
        data: bytes,
        fate: Fate,
    ) -> Fate:
        if link.faults is not from_settings:
            return fate  # the test has scripted this link itself
        what = f"the datagram {direction} with {_contents(data, registry)}"
        name = what, self._counts[what]
        self._counts[what] += 1
        if self._is_scripted:
            fate = self._fates.get(name, Fate())
        if fate != Fate():
            self._note(LinkFault(name, fate))
        return fate

    def _note(self, deviation: Deviation) -> None:
        self.happened.append(deviation)
        self.listener(deviation)


def _contents(data: bytes, registry: m.Registry[Any]) -> str:
    """Its first message that is no ping, or else its flags."""
    packet, names = parse_packet(data), list[str]()
    for fragment in packet.fragments:
        with contextlib.suppress(m.MalformedMessage):
            key = registry.key(fragment.data) if fragment.index == 0 else None
            names.append(registry.classes[key].__name__ if key in registry.classes else "a part")
    if not names:
        flags = (name for flag, name in _FLAGS.items() if packet.flags & flag & ~_UNTOLD)
        return ", ".join(flags).replace("_", " ")
    name = next((each for each in names if not each.startswith("Ping")), names[0])
    return f"{name} again" if packet.flags & Flag.RETRANSMISSION else name


def _in_words(name: Name) -> str:
    return f"{name[0]} (number {name[1] + 1})"
