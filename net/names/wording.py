"""Codes put into words: a sentence of our own for the common ones, else one made of the name."""

from enum import IntEnum

from portalspace.net.names.error_codes import ErrorCode
from portalspace.net.names.login import CharacterErrorCode, CreationResult
from portalspace.net.names.text_error_codes import TextErrorCode

_SPELLINGS = {
    "ai": "AI", "arent": "aren't", "cant": "can't", "doesnt": "doesn't", "dont": "don't",
    "i": "I", "olthoi": "Olthoi", "pk": "PK", "pks": "PKs", "xp": "XP", "youre": "you're",
    "youve": "you've",
}  # fmt: skip

_ERRORS: dict[int, str] = {
    ErrorCode.NONE: "The server gave no reason.",
    ErrorCode.BAD_PARAM: "The server found the request invalid.",
    ErrorCode.YOURE_TOO_BUSY: "The character is still busy with something else.",
    ErrorCode.ILLEGAL_INVENTORY_TRANSACTION: "That item cannot be moved there.",
    ErrorCode.STUCK: "That object is fixed in place.",
    ErrorCode.YOU_ARE_TOO_ENCUMBERED: "The character is carrying too much.",
    ErrorCode.ACTION_CANCELLED: "The action was cancelled.",
    ErrorCode.OBJECT_GONE: "The object is no longer there.",
    ErrorCode.NO_OBJECT: "There is no such object.",
    ErrorCode.CANT_GET_THERE: "The character cannot reach it.",
    ErrorCode.DEAD: "The character is dead.",
    ErrorCode.I_LEFT_THE_WORLD: "The character left the world.",
    ErrorCode.I_TELEPORTED: "A teleport cut the action short.",
    ErrorCode.INVALID_INVENTORY_LOCATION: "The item cannot be equipped in that slot.",
    ErrorCode.FULL_INVENTORY_LOCATION: "There is no room for the item there.",
    ErrorCode.CONFLICTING_INVENTORY_LOCATION: "Something already equipped is in the way.",
    ErrorCode.YOU_DONT_KNOW_THAT_SPELL: "The spell is not in the character's spell book.",
    ErrorCode.INCORRECT_TARGET_TYPE: "That is the wrong kind of target.",
    ErrorCode.YOU_DONT_HAVE_ALL_THE_COMPONENTS: "The character lacks a component of the spell.",
    ErrorCode.YOU_DONT_HAVE_ENOUGH_MANA_TO_CAST: "The character has too little mana for the spell.",
    ErrorCode.YOUR_SPELL_FIZZLED: "The spell fizzled.",
    ErrorCode.MAGIC_TARGET_OUT_OF_RANGE: "The target is beyond the spell's range.",
    ErrorCode.MISSILE_OUT_OF_RANGE: "The target is out of range.",
    ErrorCode.TARGET_NOT_ACQUIRED: "The server could not find the target.",
    ErrorCode.ATTUNED_ITEM: "The item is attuned, so it cannot be dropped or given away.",
    ErrorCode.SKILL_TOO_LOW: "The character's skill is too low.",
    ErrorCode.LEVEL_TOO_LOW: "The character's level is too low.",
    ErrorCode.CONFIRMATION_IN_PROGRESS: "An earlier question is still waiting for its answer.",
    ErrorCode.FELLOWSHIP_IGNORING_REQUESTS: "That player is ignoring fellowship requests.",
    ErrorCode.FELLOWSHIP_MEMBER: "That player is already in a fellowship.",
    ErrorCode.FELLOWSHIP_DECLINED: "That player declined to join the fellowship.",
    ErrorCode.TRADE_IGNORING_REQUESTS: "That player is ignoring trade requests.",
    ErrorCode.TRADE_MAX_DISTANCE_EXCEEDED: "That player is too far away to trade.",
    ErrorCode.TRADE_ALREADY_TRADING: "One of the two players is already trading.",
    ErrorCode.TRADE_NON_COMBAT_MODE: "Both players must be out of combat mode to trade.",
    ErrorCode.TRADE_ITEM_BEING_TRADED: "The item is on offer in a trade.",
    ErrorCode.TRADE_AI_DOESNT_WANT: "The recipient does not want that item.",
    ErrorCode.CHARACTER_NOT_AVAILABLE: "No character of that name is online.",
}

_TEXT_ERRORS: dict[int, str] = {
    TextErrorCode.AI_REFUSE_ITEM_DURING_EMOTE: "{} is busy and takes no item just now.",
    TextErrorCode.AFK: "That player is away: {}",
    TextErrorCode.MESSAGE_BLOCKED_X: "The message was blocked: {}",
}

_CHARACTER_ERRORS: dict[int, str] = {
    CharacterErrorCode.LOGON: "The account is already logged in.",
    CharacterErrorCode.ACCOUNT_LOGIN: "The server could not read the account.",
    CharacterErrorCode.SERVER_CRASH1: "The server dropped the connection.",
    CharacterErrorCode.LOGOFF: "The server could not log the character off.",
    CharacterErrorCode.DELETE: "The server could not delete the character.",
    CharacterErrorCode.SERVER_CRASH2: "The server dropped the connection.",
    CharacterErrorCode.ACCOUNT_INVALID: "The account name is not valid.",
    CharacterErrorCode.ACCOUNT_DOESNT_EXIST: "There is no such account.",
    CharacterErrorCode.ENTER_GAME_GENERIC: "The server could not bring the character in.",
    CharacterErrorCode.ENTER_GAME_CHARACTER_IN_WORLD: "The character is still in the world.",
    CharacterErrorCode.ENTER_GAME_CHARACTER_NOT_OWNED: "The character is not on this account.",
    CharacterErrorCode.ENTER_GAME_CHARACTER_IN_WORLD_SERVER: "The character is still in the world.",
    CharacterErrorCode.LOGON_SERVER_FULL: "The server is full, or closed to players.",
    CharacterErrorCode.ENTER_GAME_CHARACTER_LOCKED: "The character is still being saved.",
}

_CREATION_RESULTS: dict[int, str] = {
    CreationResult.OK: "The character was created.",
    CreationResult.PENDING: "The server did not allow the character to be created.",
    CreationResult.NAME_IN_USE: "Another character has that name.",
    CreationResult.NAME_BANNED: "The server does not allow that name.",
    CreationResult.CORRUPT: "The server found the character's attributes or skills invalid.",
    CreationResult.DATABASE_DOWN: "The server could not save the character.",
}


def name_of(names: type[IntEnum], code: int) -> str:
    """The lower-case name of `code`, or its number if it has none, as a server's own ids do."""
    try:
        return names(code).name.lower()
    except ValueError:
        return str(code)


def describe_error(code: int, text: str = "") -> str:
    """The code of a WeenieError or the like, or with `text` that of a WeenieErrorWithString."""
    template = _TEXT_ERRORS.get(code) or _from_name(TextErrorCode, code)
    plain = _ERRORS.get(code) or _from_name(ErrorCode, code)
    # Two codes are in both lists, so the presence of text picks the meaning.
    sentence = (template or plain if text else plain or template) or f"Error {code:#x}."
    if "{}" in sentence:
        return sentence.format(text or "(unnamed)")
    return f"{sentence.removesuffix('.')}: {text}" if text else sentence


def describe_character_error(code: int) -> str:
    known = _CHARACTER_ERRORS.get(code) or _from_name(CharacterErrorCode, code)
    return known or f"Character error {code}."


def describe_creation_result(code: int) -> str:
    known = _CREATION_RESULTS.get(code) or _from_name(CreationResult, code)
    return known or f"Creation result {code}."


def _from_name(names: type[IntEnum], code: int) -> str | None:
    name = name_of(names, code)
    if name == str(code):
        return None
    words = " ".join(
        "{}" if word == "x" else _SPELLINGS.get(word, word) for word in name.split("_")
    )
    return f"{words[0].upper()}{words[1:]}."
