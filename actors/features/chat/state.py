"""The chat rooms that a server can offer."""

ROOMS = ("allegiance", "general", "trade", "lfg", "roleplay", "society", "olthoi")
