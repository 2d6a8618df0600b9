"""The character options that a config may set, under the names that it gives them."""

from portalspace.net.names import CharacterOption as Option

OPTIONS = {
    "AcceptLootPermits": Option.ACCEPT_CORPSE_LOOTING_PERMISSIONS,
    "AllowGive": Option.LET_OTHER_PLAYERS_GIVE_YOU_ITEMS,
    "AppearOffline": Option.APPEAR_OFFLINE,
    "AutoRepeatAttack": Option.AUTO_REPEAT_ATTACKS,
    "AutoTarget": Option.AUTO_TARGET,
    "ConfirmVolatileRareUse": Option.CONFIRM_USE_OF_RARE_GEMS,
    "DisplayAllegianceLogonNotifications": Option.SHOW_ALLEGIANCE_LOGONS,
    "FellowshipAutoAcceptRequests": Option.AUTOMATICALLY_ACCEPT_FELLOWSHIP_REQUESTS,
    "FellowshipShareLoot": Option.SHARE_FELLOWSHIP_LOOT,
    "FellowshipShareXP": Option.SHARE_FELLOWSHIP_EXP_AND_LUMINANCE,
    "IgnoreAllegianceRequests": Option.IGNORE_ALLEGIANCE_REQUESTS,
    "IgnoreFellowshipRequests": Option.IGNORE_FELLOWSHIP_REQUESTS,
    "IgnoreTradeRequests": Option.IGNORE_ALL_TRADE_REQUESTS,
    "LeadMissileTargets": Option.LEAD_MISSILE_TARGETS,
    "ListenToAllegianceChat": Option.LISTEN_TO_ALLEGIANCE_CHAT,
    "ListenToGeneralChat": Option.LISTEN_TO_GENERAL_CHAT,
    "ListenToLFGChat": Option.LISTEN_TO_LFG_CHAT,
    "ListenToRoleplayChat": Option.LISTEN_TO_ROLEPLAY_CHAT,
    "ListenToSocietyChat": Option.LISTEN_TO_SOCIETY_CHAT,
    "ListenToTradeChat": Option.LISTEN_TO_TRADE_CHAT,
    "MainPackPreferred": Option.USE_MAIN_PACK_AS_DEFAULT_FOR_PICKING_UP_ITEMS,
    "SalvageMultiple": Option.SALVAGE_MULTIPLE_MATERIALS_AT_ONCE,
    "ToggleRun": Option.RUN_AS_DEFAULT_MOVEMENT,
    "UseChargeAttack": Option.USE_CHARGE_ATTACK,
    "UseCraftSuccessDialog": Option.USE_CRAFTING_CHANCE_OF_SUCCESS_DIALOG,
    "UseFastMissiles": Option.USE_FAST_MISSILES,
}
