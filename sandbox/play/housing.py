"""Houses. Nobody here owns one."""

from portalspace.net import messages as m
from portalspace.net.names import ErrorCode
from portalspace.sandbox.model.things import Player
from portalspace.sandbox.play.handlers import Refused, handles


@handles(m.HouseQuery)
def _no_house(player: Player, request: m.HouseQuery) -> None:
    player.send(m.HouseStatus())


def _refuse(player: Player, request: m.GameAction) -> None:
    raise Refused(ErrorCode.YOU_MUST_OWN_HOUSE_TO_USE_COMMAND)


for _kind in (
    *(m.SetOpenHouseStatus, m.SetHooksVisibility, m.BootEveryone, m.BootSpecificHouseGuest),
    *(m.RequestFullGuestList, m.AddPermanentGuest, m.RemovePermanentGuest),
    *(m.RemoveAllPermanentGuests, m.ModifyAllegianceGuestPermission),
    *(m.ChangeStoragePermission, m.AddAllStoragePermission, m.RemoveAllStoragePermission),
    m.ModifyAllegianceStoragePermission,
):
    handles(_kind)(_refuse)
