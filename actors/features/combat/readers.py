"""Follows stances, blows and deaths."""

from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.entity import Kind
from portalspace.actors.events.entities import Removed
from portalspace.actors.features.combat.events import (
    AttackEvaded,
    AttackMissed,
    CombatModeChanged,
    DamageDealt,
    DamageTaken,
    Died,
    HealthReported,
    Killed,
    PlayerDied,
)
from portalspace.actors.features.combat.state import COMBAT_MODES
from portalspace.net import messages as m
from portalspace.net.names import DamageType, PropertyInt
from portalspace.world.motion.commands import DEAD

reads = on_route("combat")

_MORTAL = (Kind.MONSTER, Kind.NPC, Kind.PLAYER)


@reads(m.PrivateUpdatePropertyInt)
def _mode_changed(tracker: Tracker, message: m.PrivateUpdatePropertyInt) -> None:
    mode = COMBAT_MODES.get(message.value) if message.key == PropertyInt.COMBAT_MODE else None
    if mode is not None and mode is not tracker.state.combat_mode:
        tracker.update(combat_mode=mode)
        tracker.tell(CombatModeChanged(mode))


@reads(m.AttackerNotification, m.DefenderNotification)
def _hit(tracker: Tracker, blow: m.AttackerNotification | m.DefenderNotification) -> None:
    event = DamageDealt if isinstance(blow, m.AttackerNotification) else DamageTaken
    kind = "|".join(str(each.name).lower() for each in DamageType if each & blow.damage_type)
    tracker.tell(event(blow.name, blow.damage, kind, blow.critical))


@reads(m.EvasionAttackerNotification)
def _missed(tracker: Tracker, message: m.EvasionAttackerNotification) -> None:
    tracker.tell(AttackMissed(message.name))


@reads(m.EvasionDefenderNotification)
def _evaded(tracker: Tracker, message: m.EvasionDefenderNotification) -> None:
    tracker.tell(AttackEvaded(message.name))


@reads(m.KillerNotification)
def _killed(tracker: Tracker, message: m.KillerNotification) -> None:
    tracker.tell(Killed(message.text))


@reads(m.VictimNotification)
def _died(tracker: Tracker, message: m.VictimNotification) -> None:
    tracker.tell(Died(message.text))


@reads(m.PlayerKilled)
def _player_died(tracker: Tracker, message: m.PlayerKilled) -> None:
    if message.victim_guid != tracker.world.player_guid:
        tracker.tell(PlayerDied(message.text, message.victim_guid, message.killer_guid))


@reads(m.UpdateHealth)
def _health_reported(tracker: Tracker, message: m.UpdateHealth) -> None:
    tracker.tell(HealthReported(message.guid, message.fraction))
    if message.fraction <= 0:
        _fall(tracker, message.guid)


@reads(m.UpdateMotion)
def _moved(tracker: Tracker, message: m.UpdateMotion) -> None:
    guid, motion = message.guid, message.motion
    if isinstance(motion, m.InterpretedMotion) and motion.state.forward_command == DEAD & 0xFFFF:
        _fall(tracker, guid)
    elif guid in tracker.state.fallen:
        entity = tracker.world.entities.get(guid)
        if entity and entity.kind is Kind.PLAYER:  # Only players rise again.
            tracker.update(fallen=tracker.state.fallen.minus(guid))


@reads(Removed)
def _gone(tracker: Tracker, event: Removed) -> None:
    if event.entity.guid in tracker.state.fallen:
        tracker.update(fallen=tracker.state.fallen.minus(event.entity.guid))


def _fall(tracker: Tracker, guid: int) -> None:
    entity = tracker.world.entities.get(guid)
    if entity and entity.kind in _MORTAL:
        tracker.update(fallen=tracker.state.fallen.plus(guid))
