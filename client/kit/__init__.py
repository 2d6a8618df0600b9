"""Parts for bots, and VTank's files. All of it is written on the public API."""

from portalspace.kit.arbiter import Arbiter, Chore, Finished, Part
from portalspace.kit.loot.profile import LootProfile
from portalspace.kit.loot.rules import LootAction, Rule, Verdict
from portalspace.kit.nav.recorder import RouteRecorder
from portalspace.kit.nav.route import NavKind, NavRoute
from portalspace.kit.nav.waypoints import (
    ChatLine,
    Checkpoint,
    JumpOff,
    MapPoint,
    NavWaypoint,
    OpenShop,
    Pause,
    Point,
    PortalById,
    RecallSpell,
    UseNpc,
    UsePortal,
)
from portalspace.kit.parts.buffs import Buffing
from portalspace.kit.parts.death import Recovering
from portalspace.kit.parts.fighting import Defending, Hunting
from portalspace.kit.parts.item_mana import Recharging
from portalspace.kit.parts.looting import Looting
from portalspace.kit.parts.packs import Salvaging, Stacking
from portalspace.kit.parts.patrol import Patrolling
from portalspace.kit.parts.shopping import Restocking, Selling, Shop
from portalspace.kit.parts.tactics import Tactics
from portalspace.kit.parts.tells import Pausing
from portalspace.kit.parts.vitals import Healing, Resting

__all__ = [
    "Arbiter",
    "Buffing",
    "ChatLine",
    "Checkpoint",
    "Chore",
    "Defending",
    "Finished",
    "Healing",
    "Hunting",
    "JumpOff",
    "LootAction",
    "LootProfile",
    "Looting",
    "MapPoint",
    "NavKind",
    "NavRoute",
    "NavWaypoint",
    "OpenShop",
    "Part",
    "Patrolling",
    "Pause",
    "Pausing",
    "Point",
    "PortalById",
    "RecallSpell",
    "Recharging",
    "Recovering",
    "Resting",
    "Restocking",
    "RouteRecorder",
    "Rule",
    "Salvaging",
    "Selling",
    "Shop",
    "Stacking",
    "Tactics",
    "UseNpc",
    "UsePortal",
    "Verdict",
]
