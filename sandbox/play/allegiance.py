"""Patrons and vassals. No experience passes up, and only the monarch has any authority."""

from portalspace.net import messages as m
from portalspace.net.names import CharacterOption, ConfirmationType, ErrorCode
from portalspace.sandbox.model.things import Player
from portalspace.sandbox.play import chat, questions
from portalspace.sandbox.play.approach import approach
from portalspace.sandbox.play.handlers import Refused, handles
from portalspace.sandbox.schedule import Routine

_MOST_VASSALS = 11
_SWEARING_REACH = 2.0
_LONGEST_MESSAGE = 256


def announce(player: Player) -> None:
    """Tells the allies that the player has come or gone."""
    for ally in player.allies:
        if ally is not player:
            ally.send(m.AllegianceLoginNotification(player.guid, player.placed))


@handles(m.AllegianceUpdateRequest)
def _update(player: Player, request: m.AllegianceUpdateRequest) -> None:
    _report(player)


@handles(m.SwearAllegiance)
def _swear(player: Player, request: m.SwearAllegiance) -> Routine:
    patron = player.realm.things.get(request.guid)
    if not isinstance(patron, Player):
        return
    if objections := _objections(player, patron):
        raise Refused(*objections)

    def answered(accepted: bool) -> None:
        if not accepted:
            player.inform(f"{patron.name} has declined your offer of allegiance.")
        elif objections := _objections(player, patron):
            player.send(*objections)
        elif player.placed:
            player.patron = patron
            patron.vassals.append(player)
            patron.inform(f"{player.name} is now your vassal.")
            player.inform(f"You are now a vassal of {patron.name}.")
            _report_to_all(player.allies)

    has_come = yield from approach(player, patron, reach=_SWEARING_REACH)
    kind = ConfirmationType.SWEAR_ALLEGIANCE
    if has_come and not questions.ask(patron, kind, player.name, answered):
        player.inform(f"{patron.name} is busy.")


def _objections(player: Player, patron: Player) -> list[m.ServerMessage]:
    if patron.has_option(CharacterOption.IGNORE_ALLEGIANCE_REQUESTS):
        return [m.WeenieError(ErrorCode.YOUR_OFFER_OF_ALLEGIANCE_WAS_IGNORED)]
    if player.patron:
        return [m.WeenieError(ErrorCode.YOUVE_ALREADY_SWORN_ALLEGIANCE)]
    if patron.monarch is player:
        return [m.SystemChat(f"You cannot swear to your own follower, {patron.name}.")]
    if len(patron.vassals) >= _MOST_VASSALS:
        return [m.SystemChat(f"{patron.name} can take no more vassals.")]
    return []


@handles(m.BreakAllegiance)
def _break(player: Player, request: m.BreakAllegiance) -> None:
    for other in filter(None, (player.patron, *player.vassals)):
        if other.guid == request.guid:
            other.inform(f"{player.name} has broken with you.")
            player.inform(f"You have broken with {other.name}.")
            _release(player if other is player.patron else other)


@handles(m.BreakAllegianceBoot)
def _boot(player: Player, request: m.BreakAllegianceBoot) -> None:
    _require_monarch(player)
    name = request.name.lower()
    follower = next((each for each in player.followers if each.name.lower() == name), None)
    if follower is None:
        raise Refused(m.SystemChat(f"{request.name} is no follower of yours."))
    _release(follower)
    player.inform(f"{follower.name} is out of the allegiance.")


@handles(m.QueryMotd)
def _tell_message(player: Player, request: m.QueryMotd) -> None:
    _require_allies(player)
    player.inform(player.monarch.message_of_the_day or "There is no message of the day.")


@handles(m.SetMotd)
def _set_message(player: Player, request: m.SetMotd) -> None:
    _require_monarch(player)
    player.message_of_the_day = request.text[:_LONGEST_MESSAGE]
    player.inform("The message of the day is changed.")


@handles(m.ClearMotd)
def _clear_message(player: Player, request: m.ClearMotd) -> None:
    _set_message(player, m.SetMotd(""))


def _refuse(player: Player, request: m.GameAction) -> None:
    _require_allies(player)
    raise Refused(ErrorCode.YOU_DO_NOT_HAVE_AUTHORITY_IN_ALLEGIANCE)


for _kind in (
    *(m.AllegianceInfoRequest, m.AllegianceChatBoot, m.AllegianceChatGag),
    *(m.QueryAllegianceName, m.SetAllegianceName, m.ClearAllegianceName),
    *(m.ListAllegianceBans, m.AddAllegianceBan, m.RemoveAllegianceBan),
    *(m.ListAllegianceOfficers, m.SetAllegianceOfficer, m.RemoveAllegianceOfficer),
    *(m.ListAllegianceOfficerTitles, m.SetAllegianceOfficerTitle, m.ClearAllegianceOfficerTitles),
    *(m.DoAllegianceLockAction, m.SetAllegianceApprovedVassal, m.DoAllegianceHouseAction),
    m.ClearAllegianceOfficers,
):
    handles(_kind)(_refuse)


def _require_allies(player: Player) -> None:
    if not player.allies:
        raise Refused(ErrorCode.YOU_ARE_NOT_IN_ALLEGIANCE)


def _require_monarch(player: Player) -> None:
    _require_allies(player)
    if player.patron:
        raise Refused(ErrorCode.YOU_DO_NOT_HAVE_AUTHORITY_IN_ALLEGIANCE)


def _release(vassal: Player) -> None:
    assert vassal.patron
    everyone = vassal.allies
    vassal.patron.vassals.remove(vassal)
    vassal.patron = None
    _report_to_all(everyone)


def _report_to_all(players: list[Player]) -> None:
    for player in players:
        if player.placed:
            _report(player)
            player.send(chat.rooms_of(player))


def _report(player: Player) -> None:
    update = m.AllegianceUpdate()
    if allies := player.allies:
        shown = dict.fromkeys(filter(None, (allies[0], player.patron, player, *player.vassals)))
        profile = m.AllegianceProfile(
            total_members=len(allies),
            total_vassals=len(player.followers),
            nodes=tuple(map(_node, shown)),
        )
        update = m.AllegianceUpdate(1, profile)
    player.send(update, m.AllegianceUpdateDone())


def _node(player: Player) -> m.AllegianceNode:
    member = m.AllegianceMember(
        guid=player.guid, online=player.placed, level=player.level, name=player.name
    )
    return m.AllegianceNode(player.patron.guid if player.patron else 0, member)
