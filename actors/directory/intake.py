"""Takes each server message to the part of the Directory that it concerns, or parks it."""

from collections.abc import Callable
from typing import Any

from portalspace.actors.crew import Member
from portalspace.actors.directory.existence import Existence
from portalspace.actors.directory.forgetting import Forgetting
from portalspace.actors.directory.items import PROPERTY_TABLES, ItemUpdates
from portalspace.actors.directory.parking import Parking
from portalspace.actors.directory.placements import Placements
from portalspace.actors.directory.portal import Portal
from portalspace.actors.directory.record import EntityRecord
from portalspace.actors.directory.table import EntityTable
from portalspace.actors.directory.updates import Updates
from portalspace.actors.entity import LOCKED, Kind
from portalspace.actors.events.entities import EnteredPortalSpace, Removal
from portalspace.net import messages as m
from portalspace.world.stamps import is_newer
from portalspace.world.vectors import ZERO


class Intake:
    """Each handler returns whether its message goes on to the Character, as all others do."""

    def __init__(
        self,
        owner: Member,
        table: EntityTable,
        placements: Placements,
        portal: Portal,
        forgetting: Forgetting,
    ) -> None:
        self._owner, self._table, self._placements = owner, table, placements
        self._portal, self._forgetting, self._doubts = portal, forgetting, forgetting.doubts
        self._updates = Updates(owner, table, placements, portal)
        self._items = ItemUpdates(table, placements)
        self.existence = Existence(table, placements, self._updates)
        self.parking = Parking()
        self._stack: list[m.ServerMessage] = []

    def clear(self) -> None:
        self.parking, self._stack = Parking(), []

    def take(self, messages: tuple[m.ServerMessage, ...]) -> None:
        """What a create releases from parking goes on the stack, ahead of the rest."""
        stack = self._stack = list(reversed(messages))
        while stack:
            message = stack.pop()
            handler = _HANDLERS.get(type(message))
            if handler is None or handler(self, message):
                self._table.changes.append(message)

    def forget(self, records: list[EntityRecord]) -> None:
        for record in records:
            self._doubts.put_aside(record)
        for record in records:
            self.existence.remove(record, Removal.FORGOTTEN)

    def _on_description(self, message: m.ObjectDescription) -> bool:
        guid, physics, table = message.guid, message.physics, self._table
        record = table.records.get(guid)
        if record is not None and is_newer(record.stamps.instance, physics.instance_seq):
            return False
        if physics.parent is not None and physics.parent.guid not in table.records:
            return self._park(message, guid, physics.instance_seq, physics.parent.guid)
        self._forgetting.restart(guid)
        self._doubts.settle(guid)
        if record is not None and record.stamps.instance == physics.instance_seq:
            self.existence.refresh(record, message)
            return True
        if record is not None:
            self.existence.remove(record, Removal.REBORN)
            if guid == table.player_guid:
                self._portal.forget_destination()
        self.existence.create(message)
        self._stack += reversed(self.parking.release(guid, self._owner.now))
        return True

    def _on_delete(self, message: m.DeleteObject) -> bool:
        """It is never parked: ACE deletes and then creates again under the same instance."""
        if message.guid == self._table.player_guid:
            return False
        self.parking.purge(message.guid, message.instance_seq)
        self._doubts.settle(message.guid)
        record = self._table.records.get(message.guid)
        if record is None or record.stamps.instance != message.instance_seq:
            return False
        self.existence.remove(record, Removal.DELETED)
        return True

    def _on_update(self, message: Any) -> bool:
        record = self._table.records.get(message.guid)
        if record is None and self._bring_back(message):
            return False
        if record is None or is_newer(message.instance_seq, record.stamps.instance):
            return self._park(message, message.guid, message.instance_seq, message.guid)
        if record.stamps.instance != message.instance_seq:
            return False
        self._doubts.cancel_question(message.guid)
        gate = _GATES[type(message)]
        return gate(self._updates, record, message) and type(message) not in _FOR_MOVEMENT_ALONE

    def _bring_back(self, update: Any) -> bool:
        """If this is news of an object that was set aside and is in sight, it is taken again."""
        aside = self._doubts.set_aside.get(update.guid)
        if aside is None or aside.record.stamps.instance != update.instance_seq:
            return False
        forgotten = aside.record
        if isinstance(update, m.UpdatePosition) and update.position.is_valid:
            forgotten.entity = forgotten.entity.moved(update.position, update.position, ZERO)
        where = forgotten.entity.reported_position
        if where is None or not self._forgetting.can_see(where):
            return False
        self._stack.append(update)
        for record in self._doubts.take_back(aside):
            if record.guid not in self._table.records:
                self.existence.restore(record)
                self._stack += reversed(self.parking.release(record.guid, self._owner.now))
        return True

    def _on_parent(self, message: m.ParentEvent) -> bool:
        parent, child = map(self._table.records.get, (message.parent_guid, message.child_guid))
        if parent is None or is_newer(message.parent_instance_seq, parent.stamps.instance):
            return self._park(message, message.child_guid, None, message.parent_guid)
        if parent.stamps.instance != message.parent_instance_seq:
            return False
        if child is None:
            return self._park(message, message.child_guid, None, message.child_guid)
        return self._updates.parent(child, message)

    def _on_player_create(self, message: m.PlayerCreate) -> bool:
        self.existence.set_player(message.guid)
        self._portal.log_in()
        return True

    def _on_player_teleport(self, message: m.PlayerTeleport) -> bool:
        player, was_in_transit = self._table.player, self._portal.in_transit
        if not self._portal.announce(message.teleport_seq, player, self._owner.now):
            return False
        if player is not None and self._portal.awaits_destination(player):
            self._placements.suspend_clock(player)
        if not was_in_transit:
            self._table.changes.append(EnteredPortalSpace())
        return True

    def _on_property(self, message: Any) -> bool:
        guid = message.guid if isinstance(message, m.PublicUpdate) else self._table.player_guid
        if record := self._table.records.get(guid):
            key = PROPERTY_TABLES[type(message)], message.key
            self._items.set_property(record, key, message.value)
        return True

    def _on_appraisal(self, message: m.IdentifyObjectResponse) -> bool:
        """No description shows a lock, so it is taken from here. A plain door has no property."""
        record, locked = self._table.records.get(message.guid), message.bools.get(LOCKED[1])
        if record and (locked is not None or (message.success and record.entity.kind is Kind.DOOR)):
            self._items.set_property(record, LOCKED, bool(locked))
        return True

    def _on_item(self, message: Any) -> bool:
        record, items = self._table.records.get(message.guid), self._items
        if record is None or record is self._table.player:
            return True
        match message:
            case m.SetStackSize():
                items.set_stack(record, message)
            case m.ItemServerSaysContainId():
                items.contain(record, message.container_guid)
            case m.WieldItem():
                items.wield(record, message.equip_mask)
            case m.ItemServerSaysMoveItem():
                items.let_go(record)
            case m.InventoryRemoveObject():
                self.existence.remove(record, Removal.DELETED)
        return True

    def _on_container(self, message: m.ViewContents | m.CloseGroundContainer) -> bool:
        if container := self._table.records.get(message.container_guid):
            if isinstance(message, m.ViewContents):
                self._items.open(container, message.items)
            else:
                self._items.close(container)
        return True

    def _on_trade(self, message: m.ServerMessage) -> bool:
        match message:
            case m.RegisterTrade():
                self._forgetting.open_trade()
            case m.AddToTrade():
                self._forgetting.offer_in_trade(message.guid)
            case m.ResetTrade():
                self._forgetting.withdraw_offers()
            case m.CloseTrade():
                self._forgetting.end_trade()
        return True

    def _park(
        self, message: m.ServerMessage, subject: int, instance: int | None, awaited: int
    ) -> bool:
        self.parking.park(message, subject, instance, awaited, self._owner.now)
        return False


_GATES: dict[type, Callable[[Updates, EntityRecord, Any], bool]] = {
    m.UpdatePosition: Updates.position,
    m.UpdateMotion: Updates.motion,
    m.VectorUpdate: Updates.vector,
    m.SetState: Updates.state,
    m.ObjDescEvent: Updates.appearance,
    m.PickupEvent: Updates.pickup,
}
_FOR_MOVEMENT_ALONE = (m.UpdatePosition, m.VectorUpdate)

_HANDLERS: dict[type, Callable[[Intake, Any], bool]] = {
    m.CreateObject: Intake._on_description,
    m.UpdateObject: Intake._on_description,
    m.DeleteObject: Intake._on_delete,
    m.ParentEvent: Intake._on_parent,
    m.PlayerCreate: Intake._on_player_create,
    m.PlayerTeleport: Intake._on_player_teleport,
    m.IdentifyObjectResponse: Intake._on_appraisal,
    m.SetStackSize: Intake._on_item,
    m.ItemServerSaysContainId: Intake._on_item,
    m.WieldItem: Intake._on_item,
    m.ItemServerSaysMoveItem: Intake._on_item,
    m.InventoryRemoveObject: Intake._on_item,
    m.ViewContents: Intake._on_container,
    m.CloseGroundContainer: Intake._on_container,
    m.RegisterTrade: Intake._on_trade,
    m.AddToTrade: Intake._on_trade,
    m.ResetTrade: Intake._on_trade,
    m.CloseTrade: Intake._on_trade,
    **dict.fromkeys(_GATES, Intake._on_update),
    **dict.fromkeys(PROPERTY_TABLES, Intake._on_property),
}

_ENTITY_MESSAGES = (m.CreateObject, m.UpdateObject, m.DeleteObject, m.ParentEvent, *_GATES)
INBOUND: dict[str, frozenset[type[m.ServerMessage]]] = {
    "objects": frozenset((*PROPERTY_TABLES, m.IdentifyObjectResponse)),
    "entities": frozenset((*_ENTITY_MESSAGES, m.PlayerCreate, m.PlayerTeleport)),
    "inventory": frozenset(
        kind
        for kind, handler in _HANDLERS.items()
        if handler in (Intake._on_item, Intake._on_container, Intake._on_trade)
    ),
}
"""For each inbound route, the messages that the Directory takes from it."""
