"""How a request to move ends. The positive numbers are the game's own error codes."""

import enum


class Result(enum.IntEnum):
    DONE = 0x00
    NO_BODY = 0x08
    AIRBORNE = 0x24
    CANCELLED = 0x36
    TARGET_LOST = 0x37
    NO_TARGET = 0x38
    BLOCKED = 0x39
    DEAD = 0x3A
    TELEPORTED = 0x3C
    TOO_FAR = 0x3D
    NO_CROUCH_IN_COMBAT = 0x3F
    NO_SIT_IN_COMBAT = 0x40
    NO_SLEEP_IN_COMBAT = 0x41
    NO_EMOTE_IN_COMBAT = 0x42
    TOO_MANY_ACTIONS = 0x45
    CONSTRAINED = 0x47
    WRONG_POSTURE = 0x48
    OVERBURDENED = 0x49
    OTHER_LEVEL = -1
    UNKNOWN_GROUND = -2
    NOT_LOADED = -3

    @property
    def reason(self) -> str:
        return _REASONS[self]


_REASONS = {
    Result.DONE: "done",
    Result.NO_BODY: "the player is not in the world",
    Result.AIRBORNE: "the player is in the air",
    Result.CANCELLED: "it was stopped, or another move replaced it",
    Result.TARGET_LOST: "the target left, teleported or was picked up",
    Result.NO_TARGET: "the target is not in the world",
    Result.BLOCKED: "the way is blocked, and the player gets no nearer",
    Result.DEAD: "the player is dead",
    Result.TELEPORTED: "the player was teleported",
    Result.TOO_FAR: "the chase went too far from its start",
    Result.NO_CROUCH_IN_COMBAT: "nobody can crouch in combat",
    Result.NO_SIT_IN_COMBAT: "nobody can sit in combat",
    Result.NO_SLEEP_IN_COMBAT: "nobody can lie down in combat",
    Result.NO_EMOTE_IN_COMBAT: "nobody can emote in combat",
    Result.TOO_MANY_ACTIONS: "too many actions are waiting",
    Result.CONSTRAINED: "the player is too far from the last position that the server confirmed",
    Result.WRONG_POSTURE: "the player cannot jump from this posture",
    Result.OVERBURDENED: "the player carries too much to jump",
    Result.NOT_LOADED: "the geometry of the landblock ahead could not be read",
    Result.OTHER_LEVEL: "the goal is on another level, above or below the player",
    Result.UNKNOWN_GROUND: (
        "the height of the ground here is unknown, so the server might take a jump for a long"
        " fall; pass dats= with the game's DAT files, or jump beside something that stands there"
    ),
}
