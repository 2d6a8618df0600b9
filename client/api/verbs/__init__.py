"""What a bot can read and do, by area."""

from portalspace.api.verbs.allegiance import AllegianceVerbs
from portalspace.api.verbs.appraisal import AppraisalVerbs
from portalspace.api.verbs.books import BooksVerbs
from portalspace.api.verbs.chat import ChatVerbs
from portalspace.api.verbs.combat import CombatVerbs
from portalspace.api.verbs.containers import ContainersVerbs
from portalspace.api.verbs.crafting import CraftingVerbs
from portalspace.api.verbs.fellowship import FellowshipVerbs
from portalspace.api.verbs.friends import FriendsVerbs
from portalspace.api.verbs.inventory import InventoryVerbs
from portalspace.api.verbs.magic import MagicVerbs
from portalspace.api.verbs.movement import MovementVerbs
from portalspace.api.verbs.options import OptionsVerbs
from portalspace.api.verbs.sending import Sending
from portalspace.api.verbs.sheet import SheetVerbs
from portalspace.api.verbs.trade import TradeVerbs
from portalspace.api.verbs.travel import TravelVerbs
from portalspace.api.verbs.using import UsingVerbs
from portalspace.api.verbs.vendors import VendorsVerbs

__all__ = ["Verbs"]


class Verbs(
    TravelVerbs,
    AllegianceVerbs,
    AppraisalVerbs,
    BooksVerbs,
    ChatVerbs,
    CombatVerbs,
    ContainersVerbs,
    CraftingVerbs,
    FellowshipVerbs,
    FriendsVerbs,
    InventoryVerbs,
    MagicVerbs,
    MovementVerbs,
    OptionsVerbs,
    Sending,
    SheetVerbs,
    TradeVerbs,
    UsingVerbs,
    VendorsVerbs,
):
    """Any action may also raise ActionTimedOut or NotInWorld, and cancelling it stops it."""
