"""Fellowships. They have a chat channel, but share no experience or loot."""

from portalspace.net import messages as m
from portalspace.net.names import (
    CharacterOption,
    ChatType,
    ConfirmationType,
    ErrorCode,
    TextErrorCode,
    Vital,
)
from portalspace.sandbox.model.things import Fellowship, Player
from portalspace.sandbox.play import questions
from portalspace.sandbox.play.handlers import Refused, handles

_MOST_FELLOWS = 9


def resign(player: Player) -> None:
    if (fellowship := player.visit.fellowship) is None:
        return
    led = fellowship.members[0] is player
    _remove(fellowship, player, m.FellowshipQuit(player.guid))
    if led and fellowship.members:
        _announce_leader(fellowship)


@handles(m.FellowshipCreate)
def _create(player: Player, request: m.FellowshipCreate) -> None:
    resign(player)
    player.visit.fellowship = Fellowship(request.name, request.share_experience, [player])
    player.send(_roll(player.visit.fellowship), m.FellowshipFellowUpdateDone())


@handles(m.FellowshipRecruit)
def _recruit(player: Player, request: m.FellowshipRecruit) -> None:
    fellowship, recruit = player.visit.fellowship, player.realm.things.get(request.guid)
    if not isinstance(recruit, Player):
        return
    if recruit.has_option(CharacterOption.IGNORE_FELLOWSHIP_REQUESTS):
        player.inform(f"{recruit.name} ignores invitations to fellowships.", ChatType.FELLOWSHIP)
        raise Refused(ErrorCode.FELLOWSHIP_IGNORING_REQUESTS)
    if fellowship is None:
        return
    if not fellowship.open:
        _led_by(player)

    def answered(accepted: bool) -> None:
        if not accepted:
            player.inform(f"{recruit.name} has declined your offer of fellowship.")
        elif player in fellowship.members and _has_place(player, fellowship, recruit):
            _admit(fellowship, recruit)

    if not _has_place(player, fellowship, recruit):
        return
    if recruit.has_option(CharacterOption.AUTOMATICALLY_ACCEPT_FELLOWSHIP_REQUESTS):
        _admit(fellowship, recruit)
    elif not questions.ask(recruit, ConfirmationType.FELLOWSHIP, player.name, answered):
        player.inform(f"{recruit.name} is busy.")


@handles(m.FellowshipQuitRequest)
def _quit(player: Player, request: m.FellowshipQuitRequest) -> None:
    fellowship = player.visit.fellowship
    if not request.disband:
        resign(player)
    elif fellowship and fellowship.members[0] is player:
        _tell_all(fellowship, m.FellowshipDisband())
        while fellowship.members:
            fellowship.members.pop().visit.fellowship = None


@handles(m.FellowshipDismissRequest)
def _dismiss(player: Player, request: m.FellowshipDismissRequest) -> None:
    fellowship = _led_by(player)
    if member := _follower(fellowship, request.guid):
        _remove(fellowship, member, m.FellowshipDismiss(member.guid))
        _tell_all(fellowship, _roll(fellowship))


@handles(m.FellowshipAssignNewLeader)
def _pass_leadership(player: Player, request: m.FellowshipAssignNewLeader) -> None:
    fellowship = _led_by(player)
    if member := _follower(fellowship, request.guid):
        fellowship.members.remove(member)
        fellowship.members.insert(0, member)
        _announce_leader(fellowship)


@handles(m.FellowshipChangeOpenness)
def _change_openness(player: Player, request: m.FellowshipChangeOpenness) -> None:
    fellowship, codes = _led_by(player), TextErrorCode
    fellowship.open = request.open
    code = codes.X_IS_NOW_OPEN_FELLOWSHIP if request.open else codes.X_IS_NOW_CLOSED_FELLOWSHIP
    _tell_all(fellowship, m.WeenieErrorWithString(code, fellowship.name), _roll(fellowship))


@handles(m.FellowshipUpdateRequest)
def _update(player: Player, request: m.FellowshipUpdateRequest) -> None:
    if player.visit.fellowship and request.panel_open:
        player.send(_roll(player.visit.fellowship))


def _led_by(player: Player) -> Fellowship:
    fellowship = player.visit.fellowship
    if fellowship is None:
        raise Refused
    if fellowship.members[0] is not player:
        raise Refused(ErrorCode.YOU_MUST_BE_LEADER_OF_FELLOWSHIP)
    return fellowship


def _follower(fellowship: Fellowship, guid: int) -> Player | None:
    return next((member for member in fellowship.members[1:] if member.guid == guid), None)


def _has_place(inviter: Player, fellowship: Fellowship, recruit: Player) -> bool:
    if len(fellowship.members) >= _MOST_FELLOWS:
        inviter.send(m.WeenieError(ErrorCode.YOUR_FELLOWSHIP_IS_FULL))
        return False
    if recruit.visit.fellowship:
        inviter.inform(f"{recruit.name} is already a member somewhere.")
        return False
    return True


def _admit(fellowship: Fellowship, recruit: Player) -> None:
    _tell_all(fellowship, m.FellowshipUpdateFellow(_fellow(recruit)))
    fellowship.members.append(recruit)
    recruit.visit.fellowship = fellowship
    _tell_all(fellowship, _roll(fellowship))


def _remove(fellowship: Fellowship, member: Player, notice: m.ServerMessage) -> None:
    _tell_all(fellowship, notice)
    fellowship.members.remove(member)
    member.visit.fellowship = None


def _announce_leader(fellowship: Fellowship) -> None:
    code, leader = TextErrorCode.X_IS_NOW_LEADER_OF_FELLOWSHIP, fellowship.members[0]
    _tell_all(fellowship, m.WeenieErrorWithString(code, leader.name), _roll(fellowship))


def _tell_all(fellowship: Fellowship, *messages: m.ServerMessage) -> None:
    for member in fellowship.members:
        member.send(*messages)


def _roll(fellowship: Fellowship) -> m.FellowshipFullUpdate:
    return m.FellowshipFullUpdate(
        fellows=tuple(map(_fellow, fellowship.members)),
        name=fellowship.name,
        leader_guid=fellowship.members[0].guid,
        share_experience=fellowship.share_experience,
        open=fellowship.open,
    )


def _fellow(player: Player) -> m.Fellow:
    return m.Fellow(
        guid=player.guid,
        level=player.level,
        max_health=player.max_health,
        max_stamina=player.maximum(Vital.STAMINA),
        max_mana=player.maximum(Vital.MANA),
        health=player.health,
        stamina=player.stamina,
        mana=player.mana,
        name=player.name,
    )
