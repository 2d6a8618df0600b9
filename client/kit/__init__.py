"""Parts for bots, and VTank's files. All of it is written on the public API."""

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

__all__ = [
    "ChatLine",
    "Checkpoint",
    "JumpOff",
    "LootAction",
    "LootProfile",
    "MapPoint",
    "NavKind",
    "NavRoute",
    "NavWaypoint",
    "OpenShop",
    "Pause",
    "Point",
    "PortalById",
    "RecallSpell",
    "RouteRecorder",
    "Rule",
    "UseNpc",
    "UsePortal",
    "Verdict",
]
