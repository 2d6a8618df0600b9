"""Parts for bots, and VTank's files. All of it is written on the public API."""

from portalspace.kit.loot.profile import LootProfile
from portalspace.kit.loot.rules import LootAction, Rule, Verdict

__all__ = ["LootAction", "LootProfile", "Rule", "Verdict"]
