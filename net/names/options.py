"""A character's switches."""

from enum import IntEnum


class CharacterOption(IntEnum):
    """The value is the id that sets one option; `mask` is its bit in option `word` 1 or 2."""

    word: int
    mask: int

    def __new__(cls, value: int, word: int = 0, mask: int = 0) -> "CharacterOption":
        option = int.__new__(cls, value)
        option._value_ = value
        option.word = word
        option.mask = mask
        return option

    def is_set(self, options1: int, options2: int) -> bool:
        return bool((options1 if self.word == 1 else options2) & self.mask)

    AUTO_REPEAT_ATTACKS = 0, 1, 0x2
    IGNORE_ALLEGIANCE_REQUESTS = 1, 1, 0x4
    IGNORE_FELLOWSHIP_REQUESTS = 2, 1, 0x8
    IGNORE_ALL_TRADE_REQUESTS = 3, 1, 0x2_0000
    DISABLE_MOST_WEATHER_EFFECTS = 4, 1, 0x1_0000
    ALWAYS_DAYLIGHT_OUTDOORS = 5, 2, 0x1
    LET_OTHER_PLAYERS_GIVE_YOU_ITEMS = 6, 1, 0x40
    KEEP_COMBAT_TARGETS_IN_VIEW = 7, 1, 0x80
    DISPLAY_3D_TOOLTIPS = 8, 1, 0x100
    ATTEMPT_TO_DECEIVE_OTHER_PLAYERS = 9, 1, 0x200
    RUN_AS_DEFAULT_MOVEMENT = 10, 1, 0x400
    STAY_IN_CHAT_MODE_AFTER_SENDING_MESSAGE = 11, 1, 0x800
    ADVANCED_COMBAT_INTERFACE = 12, 1, 0x1000
    AUTO_TARGET = 13, 1, 0x2000
    VIVID_TARGETING_INDICATOR = 14, 1, 0x8000
    SHARE_FELLOWSHIP_EXP_AND_LUMINANCE = 15, 1, 0x4_0000
    ACCEPT_CORPSE_LOOTING_PERMISSIONS = 16, 1, 0x8_0000
    SHARE_FELLOWSHIP_LOOT = 17, 1, 0x10_0000
    AUTOMATICALLY_ACCEPT_FELLOWSHIP_REQUESTS = 18, 1, 0x2000_0000
    SIDE_BY_SIDE_VITALS = 19, 1, 0x20_0000
    SHOW_COORDINATES_BY_THE_RADAR = 20, 1, 0x40_0000
    DISPLAY_SPELL_DURATIONS = 21, 1, 0x80_0000
    DISABLE_HOUSE_RESTRICTION_EFFECTS = 22, 1, 0x200_0000
    DRAG_ITEM_TO_PLAYER_OPENS_TRADE = 23, 1, 0x400_0000
    SHOW_ALLEGIANCE_LOGONS = 24, 1, 0x800_0000
    USE_CHARGE_ATTACK = 25, 1, 0x1000_0000
    USE_CRAFTING_CHANCE_OF_SUCCESS_DIALOG = 26, 1, 0x8000_0000
    LISTEN_TO_ALLEGIANCE_CHAT = 27, 1, 0x4000_0000
    ALLOW_OTHERS_TO_SEE_YOUR_DATE_OF_BIRTH = 28, 2, 0x2
    ALLOW_OTHERS_TO_SEE_YOUR_AGE = 29, 2, 0x20
    ALLOW_OTHERS_TO_SEE_YOUR_CHESS_RANK = 30, 2, 0x4
    ALLOW_OTHERS_TO_SEE_YOUR_FISHING_SKILL = 31, 2, 0x8
    ALLOW_OTHERS_TO_SEE_YOUR_NUMBER_OF_DEATHS = 32, 2, 0x10
    DISPLAY_TIMESTAMPS = 33, 2, 0x40
    SALVAGE_MULTIPLE_MATERIALS_AT_ONCE = 34, 2, 0x80
    LISTEN_TO_GENERAL_CHAT = 35, 2, 0x100
    LISTEN_TO_TRADE_CHAT = 36, 2, 0x200
    LISTEN_TO_LFG_CHAT = 37, 2, 0x400
    LISTEN_TO_ROLEPLAY_CHAT = 38, 2, 0x800
    APPEAR_OFFLINE = 39, 2, 0x1000
    ALLOW_OTHERS_TO_SEE_YOUR_NUMBER_OF_TITLES = 40, 2, 0x2000
    USE_MAIN_PACK_AS_DEFAULT_FOR_PICKING_UP_ITEMS = 41, 2, 0x4000
    LEAD_MISSILE_TARGETS = 42, 2, 0x8000
    USE_FAST_MISSILES = 43, 2, 0x1_0000
    FILTER_LANGUAGE = 44, 2, 0x2_0000
    CONFIRM_USE_OF_RARE_GEMS = 45, 2, 0x4_0000
    LISTEN_TO_SOCIETY_CHAT = 46, 2, 0x8_0000
    SHOW_YOUR_HELM_OR_HEAD_GEAR = 47, 2, 0x10_0000
    DISABLE_DISTANCE_FOG = 48, 2, 0x20_0000
    USE_MOUSE_TURNING = 49, 2, 0x40_0000
    SHOW_YOUR_CLOAK = 50, 2, 0x80_0000
    LOCK_UI = 51, 2, 0x100_0000
    LISTEN_TO_PK_DEATH_MESSAGES = 52, 2, 0x200_0000


DEFAULT_OPTIONS1 = 0x50C4_A54A
DEFAULT_OPTIONS2 = 0x94_8700

CONFIG_NAMES = {
    "AcceptLootPermits": CharacterOption.ACCEPT_CORPSE_LOOTING_PERMISSIONS,
    "AllowGive": CharacterOption.LET_OTHER_PLAYERS_GIVE_YOU_ITEMS,
    "AppearOffline": CharacterOption.APPEAR_OFFLINE,
    "AutoRepeatAttack": CharacterOption.AUTO_REPEAT_ATTACKS,
    "AutoTarget": CharacterOption.AUTO_TARGET,
    "ConfirmVolatileRareUse": CharacterOption.CONFIRM_USE_OF_RARE_GEMS,
    "DisplayAllegianceLogonNotifications": CharacterOption.SHOW_ALLEGIANCE_LOGONS,
    "FellowshipAutoAcceptRequests": CharacterOption.AUTOMATICALLY_ACCEPT_FELLOWSHIP_REQUESTS,
    "FellowshipShareLoot": CharacterOption.SHARE_FELLOWSHIP_LOOT,
    "FellowshipShareXP": CharacterOption.SHARE_FELLOWSHIP_EXP_AND_LUMINANCE,
    "IgnoreAllegianceRequests": CharacterOption.IGNORE_ALLEGIANCE_REQUESTS,
    "IgnoreFellowshipRequests": CharacterOption.IGNORE_FELLOWSHIP_REQUESTS,
    "IgnoreTradeRequests": CharacterOption.IGNORE_ALL_TRADE_REQUESTS,
    "LeadMissileTargets": CharacterOption.LEAD_MISSILE_TARGETS,
    "ListenToAllegianceChat": CharacterOption.LISTEN_TO_ALLEGIANCE_CHAT,
    "ListenToGeneralChat": CharacterOption.LISTEN_TO_GENERAL_CHAT,
    "ListenToLFGChat": CharacterOption.LISTEN_TO_LFG_CHAT,
    "ListenToRoleplayChat": CharacterOption.LISTEN_TO_ROLEPLAY_CHAT,
    "ListenToSocietyChat": CharacterOption.LISTEN_TO_SOCIETY_CHAT,
    "ListenToTradeChat": CharacterOption.LISTEN_TO_TRADE_CHAT,
    "MainPackPreferred": CharacterOption.USE_MAIN_PACK_AS_DEFAULT_FOR_PICKING_UP_ITEMS,
    "SalvageMultiple": CharacterOption.SALVAGE_MULTIPLE_MATERIALS_AT_ONCE,
    "ToggleRun": CharacterOption.RUN_AS_DEFAULT_MOVEMENT,
    "UseChargeAttack": CharacterOption.USE_CHARGE_ATTACK,
    "UseCraftSuccessDialog": CharacterOption.USE_CRAFTING_CHANCE_OF_SUCCESS_DIALOG,
    "UseFastMissiles": CharacterOption.USE_FAST_MISSILES,
}
"""The options that a config may set, under the names that the original client has for them."""
