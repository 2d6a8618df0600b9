"""Games of chess. A team is 0 for white, 1 for black and -1 for nobody."""

from collections.abc import Sequence
from typing import Annotated

from portalspace.net.messages.base import GameAction, GameEvent
from portalspace.net.messages.codec.fields import (
    I32,
    Bool,
    Guid,
    Record,
    record,
)
from portalspace.net.messages.codec.kinds import WORD, Kind


class _Numbers(Kind):
    """The rest of the message, as 32-bit numbers."""

    def read(self, data: bytes, at: int) -> tuple[tuple[int, ...], int]:
        starts = range(at, len(data) - 3, 4)
        return tuple(WORD.unpack_from(data, start)[0] for start in starts), at + 4 * len(starts)

    def write(self, out: bytearray, value: Sequence[int]) -> None:
        out += b"".join(map(WORD.pack, value))


@record
class Square(Record):
    x: I32
    y: I32


@record
class ChessJoin(GameAction):
    subtype = 0x0269
    board_guid: Guid
    team: I32 = -1


@record
class JoinGameResponse(GameEvent):
    subtype = 0x0281
    board_guid: Guid
    team: I32


@record
class StartGame(GameEvent):
    """`team` moves first."""

    subtype = 0x0282
    board_guid: Guid
    team: I32


@record
class ChessMove(GameAction):
    subtype = 0x026B
    origin: Square
    destination: Square


@record
class ChessMovePass(GameAction):
    subtype = 0x026D


@record
class MoveResponse(GameEvent):
    """A negative `result` is a refusal."""

    subtype = 0x0283
    board_guid: Guid
    result: I32


@record
class OpponentTurn(GameEvent):
    """`details` is x and y for move type 4, two such pairs for 5, and a piece's GUID for 6."""

    subtype = 0x0284
    board_guid: Guid
    team: I32
    move_type: I32
    opponent_guid: Guid
    details: Annotated[tuple[int, ...], _Numbers()] = ()


@record
class ChessStalemate(GameAction):
    subtype = 0x026E
    offered: Bool = True


@record
class OpponentStalemate(GameEvent):
    subtype = 0x0285
    board_guid: Guid
    team: I32
    offered: Bool


@record
class ChessQuit(GameAction):
    subtype = 0x026A


@record
class GameOver(GameEvent):
    subtype = 0x028C
    board_guid: Guid
    winner: I32
