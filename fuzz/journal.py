"""A journal, which is then played to its end.

An input is a header line and then a single frame's turns, not compressed and with no checksum, so
that a mutation reaches the actors. The same bytes are also played as the file itself.
"""

import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from portalspace import ConfigError, Replay
from portalspace.hosting.journal.layout import Frame, Header, read_frames

STROLL = Path(__file__).parent.parent / "tests" / "data" / "stroll.journal"


def seeds() -> Iterator[bytes]:
    yield STROLL.read_bytes()
    with STROLL.open("rb") as file:
        head, turns = Header.read(file).encode(), b"".join(f.turns for f in read_frames(file))
    for length in (300, 3000, len(turns)):
        yield head + turns[:length]


def check(data: bytes) -> None:
    head, _, turns = data.partition(b"\n")
    framed = head + b"\n" + zlib.compress(Frame(turns, b"", b"").encode())
    with tempfile.TemporaryDirectory() as folder:
        for contents in data, framed:
            (path := Path(folder, "run.journal")).write_bytes(contents)
            try:
                with Replay(path) as played:
                    played.run()
            except ConfigError as refusal:
                shown = str(refusal)
            else:
                shown = "".join(played.warnings)
            assert "\n" not in shown, shown
