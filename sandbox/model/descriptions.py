"""Things, as the server's messages describe them."""

from portalspace.net import messages as m
from portalspace.net import names
from portalspace.net.names import EquipMask, ItemType, PropertyInstanceId, PropertyInt
from portalspace.sandbox.model.templates import Role
from portalspace.sandbox.model.things import IN_HAND, PACK_SLOTS, Creature, Player, Thing

RIGHT_HAND = 1
VITAE_SPELL = 666

_RESTING = 101
_NOT_USABLE, _USABLE_IN_PACK, _USABLE_NEARBY, _USABLE_ON_TARGET = 0x1, 0x8, 0x20, 0x22_0008
_USABLE = {
    Role.GOODS: _NOT_USABLE,
    Role.MONSTER: _NOT_USABLE,
    Role.PLAYER: _NOT_USABLE,
    Role.FOOD: _USABLE_IN_PACK,
    Role.HEALING_KIT: _USABLE_ON_TARGET,
    Role.KEY: _USABLE_ON_TARGET,
    Role.LOCKPICK: _USABLE_ON_TARGET,
    Role.SALVAGE: _USABLE_ON_TARGET,
    Role.INGREDIENT: _USABLE_ON_TARGET,
    Role.BOOK: _USABLE_IN_PACK | _USABLE_NEARBY,
    Role.MANA_STONE: _USABLE_ON_TARGET,
}
_COMBAT_USES: dict[int, int] = {
    EquipMask.MELEE_WEAPON: 1,
    EquipMask.MISSILE_WEAPON: 2,
    EquipMask.MISSILE_AMMO: 3,
    EquipMask.SHIELD: 4,
    EquipMask.TWO_HANDED: 5,
}
_GEAR = (
    ItemType.MELEE_WEAPON
    | ItemType.MISSILE_WEAPON
    | ItemType.CASTER
    | ItemType.ARMOR
    | ItemType.CLOTHING
    | ItemType.JEWELRY
)
_LOCKABLE = ItemType.CONTAINER | ItemType.MISC
TARGET_TYPES = {
    Role.HEALING_KIT: ItemType.CREATURE,
    Role.KEY: _LOCKABLE,
    Role.LOCKPICK: _LOCKABLE,
    Role.SALVAGE: _GEAR,
    Role.INGREDIENT: ItemType.FOOD,
    Role.MANA_STONE: _GEAR | ItemType.CREATURE,
}


def create(thing: Thing) -> m.CreateObject:
    return m.CreateObject(guid=thing.guid, physics=_physics(thing), weenie=weenie(thing))


def delete(thing: Thing) -> m.DeleteObject:
    return m.DeleteObject(thing.guid, thing.instance)


def weenie(thing: Thing) -> m.WeenieDesc:
    template, holder = thing.template, thing.holder
    stacks, portable = template.max_stack > 1, not template.stuck
    return m.WeenieDesc(
        name=thing.name,
        wcid=template.wcid,
        item_type=template.item_type,
        flags=template.flags,
        item_capacity=template.capacity or None,
        container_capacity=PACK_SLOTS if isinstance(thing, Player) else None,
        value=thing.value if portable else None,
        burden=min(thing.burden, 0xFFFF) if portable else None,
        usable=_USABLE.get(thing.role, _USABLE_NEARBY),
        use_radius=None if portable else template.use_radius,
        target_type=TARGET_TYPES.get(thing.role),
        ammo_type=template.ammo_type or None,
        combat_use=_COMBAT_USES.get(template.slots),
        structure=thing.uses if template.uses else None,
        max_structure=template.uses or None,
        stack_size=thing.amount if stacks else None,
        max_stack_size=template.max_stack if stacks else None,
        container_guid=holder.guid if holder and not thing.slot else None,
        wielder_guid=holder.guid if holder and thing.slot else None,
        valid_locations=template.slots or None,
        wielded_location=thing.slot or None,
        ui_effects=1 if thing.charge else None,
        material=thing.material or None,
        workmanship=thing.workmanship or None,
    )


def _physics(thing: Thing) -> m.PhysicsDesc:
    stamps, held = thing.stamps, thing.in_hand
    wielder = thing.holder if thing.slot & IN_HAND else None
    movement = None
    if isinstance(thing, Creature) or thing.role is Role.DOOR:
        movement = m.InitialMotion(thing.motion, autonomous=thing.motion is thing.echoed)
    return m.PhysicsDesc(
        state=thing.state,
        movement=movement,
        placement=None if movement else RIGHT_HAND if wielder else _RESTING,
        position=thing.position if thing.placed else None,
        setup=thing.template.setup,
        parent=m.Attachment(wielder.guid, RIGHT_HAND) if wielder else None,
        children=(m.Attachment(held.guid, RIGHT_HAND),) if held else (),
        velocity=thing.velocity,
        position_seq=stamps["position"],
        movement_seq=stamps["movement"],
        state_seq=stamps["state"],
        vector_seq=stamps["vector"],
        teleport_seq=stamps["teleport"],
        server_control_seq=stamps["control"],
        force_position_seq=stamps["force"],
        visual_desc_seq=stamps["looks"],
        instance_seq=thing.instance,
    )


def position(thing: Thing) -> m.UpdatePosition:
    return m.UpdatePosition(
        guid=thing.guid,
        grounded=not (isinstance(thing, Player) and thing.visit.airborne),
        position=thing.position,
        instance_seq=thing.instance,
        position_seq=thing.stamps.advance("position"),
        teleport_seq=thing.stamps["teleport"],
        force_position_seq=thing.stamps["force"],
    )


def state(thing: Thing) -> m.SetState:
    return m.SetState(thing.guid, thing.state, thing.instance, thing.stamps.advance("state"))


def looks(thing: Thing) -> m.ObjDescEvent:
    return m.ObjDescEvent(thing.guid, m.ModelDesc(), thing.instance, thing.stamps.advance("looks"))


def pickup(thing: Thing) -> m.PickupEvent:
    return m.PickupEvent(thing.guid, thing.instance, thing.stamps.advance("position"))


def parent(wielder: Thing, item: Thing) -> m.ParentEvent:
    stamp = item.stamps.advance("position")
    return m.ParentEvent(wielder.guid, item.guid, RIGHT_HAND, RIGHT_HAND, wielder.instance, stamp)


def contained(item: Thing) -> m.ContainedItem:
    kinds = names.ContainerType
    kind = kinds.CONTAINER if item.role is Role.PACK else kinds.NON_CONTAINER
    return m.ContainedItem(item.guid, kind)


def contents(container: Thing) -> m.ViewContents:
    return m.ViewContents(container.guid, tuple(map(contained, container.contents)))


def contain(item: Thing, container: Thing) -> m.ItemServerSaysContainId:
    index = container.packed.index(item) if item.holder is container else 0
    kind = contained(item).container_type
    return m.ItemServerSaysContainId(item.guid, container.guid, index, kind)


def vitae(player: Player) -> m.Enchantment:
    kinds = names.EnchantmentType
    figures = kinds.VITAL | kinds.SKILL | kinds.MULTIPLE_STAT
    return m.Enchantment(
        spell=VITAE_SPELL,
        layer=0,
        caster_guid=player.guid,
        stat_type=figures | kinds.MULTIPLICATIVE | kinds.VITAE,
        stat_value=player.vitae / 100,
    )


def stack_size(item: Thing) -> m.SetStackSize:
    count = item.count_change("int", PropertyInt.STACK_SIZE)
    return m.SetStackSize(seq=count, guid=item.guid, stack_size=item.amount, value=item.value)


def private_int(player: Player, key: PropertyInt, value: int) -> m.PrivateUpdatePropertyInt:
    return m.PrivateUpdatePropertyInt(seq=player.count_change("int", key), key=key, value=value)


def public_int(thing: Thing, key: PropertyInt, value: int) -> m.PublicUpdatePropertyInt:
    count = thing.count_change("int", key)
    return m.PublicUpdatePropertyInt(seq=count, guid=thing.guid, key=key, value=value)


def public_guid(thing: Thing, key: PropertyInstanceId, value: int) -> m.PublicUpdateInstanceID:
    count = thing.count_change("guid", key)
    return m.PublicUpdateInstanceID(seq=count, guid=thing.guid, key=key, value=value)
