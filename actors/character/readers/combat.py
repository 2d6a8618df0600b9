"""Stances, blows and deaths."""

from portalspace.actors.character.ledger import Ledger, reads
from portalspace.actors.character.state.character import COMBAT_MODES
from portalspace.actors.entity import Kind
from portalspace.actors.events import combat as events
from portalspace.actors.events.entities import Removed
from portalspace.net import messages as m
from portalspace.net.names import DamageType, PropertyInt
from portalspace.world.motion.commands import DEAD

_MORTAL = (Kind.MONSTER, Kind.NPC, Kind.PLAYER)


@reads(m.PrivateUpdatePropertyInt)
def _mode_changed(ledger: Ledger, message: m.PrivateUpdatePropertyInt) -> None:
    mode = COMBAT_MODES.get(message.value) if message.key == PropertyInt.COMBAT_MODE else None
    if mode is not None and mode is not ledger.state.combat_mode:
        ledger.update(combat_mode=mode)
        ledger.tell(events.CombatModeChanged(mode))


@reads(m.AttackerNotification, m.DefenderNotification)
def _hit(ledger: Ledger, blow: m.AttackerNotification | m.DefenderNotification) -> None:
    event = events.DamageDealt if isinstance(blow, m.AttackerNotification) else events.DamageTaken
    kind = "|".join(str(each.name).lower() for each in DamageType if each & blow.damage_type)
    ledger.tell(event(blow.name, blow.damage, kind, blow.critical))


@reads(m.EvasionAttackerNotification)
def _missed(ledger: Ledger, message: m.EvasionAttackerNotification) -> None:
    ledger.tell(events.AttackMissed(message.name))


@reads(m.EvasionDefenderNotification)
def _evaded(ledger: Ledger, message: m.EvasionDefenderNotification) -> None:
    ledger.tell(events.AttackEvaded(message.name))


@reads(m.KillerNotification)
def _killed(ledger: Ledger, message: m.KillerNotification) -> None:
    ledger.tell(events.Killed(message.text))


@reads(m.VictimNotification)
def _died(ledger: Ledger, message: m.VictimNotification) -> None:
    ledger.tell(events.Died(message.text))


@reads(m.PlayerKilled)
def _player_died(ledger: Ledger, message: m.PlayerKilled) -> None:
    if message.victim_guid != ledger.world.player_guid:
        ledger.tell(events.PlayerDied(message.text, message.victim_guid, message.killer_guid))


@reads(m.UpdateHealth)
def _health_reported(ledger: Ledger, message: m.UpdateHealth) -> None:
    ledger.tell(events.HealthReported(message.guid, message.fraction))
    if message.fraction <= 0:
        _fall(ledger, message.guid)


@reads(m.UpdateMotion)
def _moved(ledger: Ledger, message: m.UpdateMotion) -> None:
    guid, motion = message.guid, message.motion
    if isinstance(motion, m.InterpretedMotion) and motion.state.forward_command == DEAD & 0xFFFF:
        _fall(ledger, guid)
    elif guid in ledger.state.fallen:
        entity = ledger.world.entities.get(guid)
        if entity and entity.kind is Kind.PLAYER:  # Only players rise again.
            ledger.update(fallen=ledger.state.fallen - {guid})


@reads(Removed)
def _gone(ledger: Ledger, event: Removed) -> None:
    if event.entity.guid in ledger.state.fallen:
        ledger.update(fallen=ledger.state.fallen - {event.entity.guid})


def _fall(ledger: Ledger, guid: int) -> None:
    entity = ledger.world.entities.get(guid)
    if entity and entity.kind in _MORTAL:
        ledger.update(fallen=ledger.state.fallen | {guid})
