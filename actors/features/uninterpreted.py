"""The messages that have a codec, but that no feature makes anything of yet.

Without this, declaring a codec would hide a message that hosts got as `UnknownMessage` before.
"""

from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.events.base import Event
from portalspace.classes import frozen
from portalspace.net import messages as m

reads = on_route("character")


@frozen
class MessageReceived(Event):
    """A decoded server message that causes no other event, such as a sound or a book's page."""

    message: m.ServerMessage


@reads(m.AllegianceUpdateDone, m.FellowshipFellowUpdateDone)
@reads(m.BookDataResponse, m.BookPageDataResponse, m.ItemAppraiseDone, m.QueryItemManaResponse)
@reads(m.CharacterTitle, m.UpdateTitle, m.HouseData, m.HouseStatus)
@reads(m.SendClientContractTracker, m.SendClientContractTrackerTable)
@reads(m.CombatCommenceAttack, m.OpenTrade, m.TradeFailure, m.Script, m.Sound)
@reads(m.BookAddPageResponse, m.BookDeletePageResponse, m.BookModifyPageResponse)
@reads(m.InscriptionResponse, m.SalvageOperationsResult)
@reads(m.ChannelIndex, m.ChannelList, m.StartBarber, m.AutonomousPositionUpdate)
@reads(m.JoinGameResponse, m.StartGame, m.MoveResponse, m.OpponentTurn, m.OpponentStalemate)
@reads(m.GameOver, m.HouseProfile, m.HouseTransaction, m.HouseUpdateRestrictions)
@reads(m.AvailableHouses, m.UpdateRentPayment, m.UpdateRentTime, m.PublicUpdateVital)
@reads(m.PortalStormBrewing, m.PortalStormImminent, m.PortalStorm, m.PortalStormSubsided)
@reads(m.DDDBeginDDD, m.DDDDataMessage, m.DDDErrorMessage)
def _pass_on(tracker: Tracker, message: m.ServerMessage) -> None:
    tracker.tell(MessageReceived(message))
