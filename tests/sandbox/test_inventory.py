import pytest

from portalspace.net import messages as m
from portalspace.net.names import CharacterOption, EquipMask, ErrorCode, PropertyInt, TextErrorCode
from portalspace.sandbox import spot

NEAR = spot(0, 1)
Failed = m.InventoryServerSaveFailed


def int_property(heard, key):
    return heard.last(m.PrivateUpdatePropertyInt, key=key).value


def test_a_distant_pick_up_waits_for_the_client_to_walk(sandbox, alice):
    garnet = sandbox.spawn("Garnet", spot(0, 10))
    order = alice.do(m.PutItemInContainer(garnet, alice.guid), wait=3).one(m.UpdateMotion)
    assert (order.motion.target_guid, order.autonomous) == (garnet, False)
    heard = alice.step_to(spot(0, 8.5), wait=1)
    assert heard.order(m.PublicUpdate, m.PrivateUpdate, m.ItemServerSaysContainId) == [
        m.PublicUpdateInstanceID,
        m.ItemServerSaysContainId,
        m.PrivateUpdatePropertyInt,
    ]
    assert heard.of(m.PickupEvent, guid=garnet)
    assert alice.item("Garnet").guid == garnet


@pytest.mark.parametrize("cause", ["steering", "deletion", "time"])
def test_an_approach_is_cancelled_by(sandbox, alice, cause):
    garnet = sandbox.spawn("Garnet", spot(0, 10))
    alice.do(m.PutItemInContainer(garnet, alice.guid), wait=1)
    if cause == "steering":
        alice.send(m.MoveToState(position=spot()))
    elif cause == "deletion":
        sandbox.delete(garnet)
    heard = alice.do(wait=14.2 if cause == "time" else 0.2)
    assert heard.one(Failed).error == ErrorCode.ACTION_CANCELLED


def test_two_grab_one_stack(sandbox, alice, bob):
    hides = sandbox.spawn("Hide", NEAR, amount=7)
    alice.send(m.PutItemInContainer(hides, alice.guid))
    assert bob.do(m.PutItemInContainer(hides, bob.guid), wait=1).of(Failed)
    assert (alice.amount_of("Hide"), bob.amount_of("Hide")) == (7, 0)


def test_refusals(sandbox, alice):
    anvil, well = sandbox.spawn("Anvil", NEAR), sandbox.spawn("Well", NEAR)
    token, pack = sandbox.give("Alice", "Town Token"), alice.item("Pack").guid
    alice.news()
    assert "can carry" in alice.do(m.PutItemInContainer(anvil, alice.guid)).lines[0]
    assert alice.do(m.PutItemInContainer(well, alice.guid))[0].error == ErrorCode.STUCK
    assert alice.do(m.DropItem(token)).one(Failed).error == ErrorCode.ATTUNED_ITEM
    assert alice.do(m.PutItemInContainer(pack, pack)).of(Failed)


def test_a_full_pack_refuses_and_loses_nothing(sandbox, alice):
    pack = alice.item("Pack").guid
    for _ in range(24):
        alice.do(m.PutItemInContainer(sandbox.give("Alice", "Garnet"), pack))
    hide = sandbox.spawn("Hide", NEAR)
    assert alice.do(m.PutItemInContainer(hide, pack), wait=1).of(Failed)
    assert hide in sandbox.known_to("Alice")


def test_a_dropped_item_is_seen_and_later_rots(sandbox, alice, bob):
    wand = alice.item("Training Wand").guid
    heard = alice.do(m.DropItem(wand), wait=1)
    assert heard.of(m.ItemServerSaysMoveItem, guid=wand)
    assert heard.last(m.UpdatePosition, guid=wand).teleport_seq == 1
    assert bob.news().of(m.CreateObject, guid=wand)
    assert bob.news(wait=300).of(m.DeleteObject, guid=wand)


def test_changing_weapons(alice, bob):
    sword, bow = alice.item("Training Sword").guid, alice.item("Training Bow").guid
    assert alice.do(m.GetAndWieldItem(bow, EquipMask.MISSILE_WEAPON)).of(Failed)
    bob.news()
    assert alice.wield("Training Bow").one(m.WieldItem).equip_mask == EquipMask.MISSILE_WEAPON
    heard = bob.news()
    assert heard.of(m.DeleteObject, guid=sword)
    assert heard.one(m.CreateObject, guid=bow).physics.parent.guid == alice.guid


def test_split_and_merge(alice):
    coins = alice.item("Pyreal").guid
    split = m.StackableSplitToContainer(guid=coins, container_guid=alice.guid, amount=120)
    heard = alice.do(split)
    part = heard.one(m.CreateObject)
    assert (part.weenie.stack_size, heard.one(m.SetStackSize).stack_size) == (120, 380)
    heard = alice.do(m.StackableMerge(part.guid, coins, 20))
    assert [each.stack_size for each in heard] == [100, 400]
    removed, grown = alice.do(m.StackableMerge(part.guid, coins, 100))
    assert (removed, grown.stack_size) == (m.InventoryRemoveObject(part.guid), 500)
    heard = alice.do(m.StackableMerge(coins, alice.item("Apple").guid, 1))
    assert heard.one(Failed).error == ErrorCode.YOU_CANNOT_MERGE_DIFFERENT_STACKS
    assert (
        int_property(alice.do(m.StackableSplitTo3D(coins, 1), wait=1), PropertyInt.COIN_VALUE)
        == 499
    )


def test_gifts(alice, bob):
    coins, wand = alice.item("Pyreal").guid, alice.item("Training Wand").guid
    alice.do(m.GiveObjectRequest(bob.guid, coins, 30), wait=3)
    assert "Alice gives you 30 Pyreals." in bob.news().lines
    assert (alice.amount_of("Pyreal"), bob.amount_of("Pyreal")) == (470, 530)

    bob.do(m.SetSingleCharacterOption(CharacterOption.LET_OTHER_PLAYERS_GIVE_YOU_ITEMS, False))
    heard = alice.do(m.GiveObjectRequest(bob.guid, wand), wait=3)
    assert (
        heard.one(m.WeenieErrorWithString).error == TextErrorCode.X_IS_NOT_ACCEPTING_GIFTS_RIGHT_NOW
    )
    assert alice.item("Training Wand")


def test_a_chest_serves_one_player_and_is_restocked(sandbox, alice, bob):
    chest = sandbox.spawn("Chest", NEAR)
    heard = alice.do(m.UseItem(chest), wait=1)
    assert heard.order(m.ViewContents, m.UseDone) == [m.ViewContents, m.UseDone]
    assert "Another player" in bob.do(m.UseItem(chest), wait=1).lines[0]
    for item in heard.one(m.ViewContents).items:
        assert bob.do(m.PutItemInContainer(item.guid, bob.guid)).of(Failed)
        alice.do(m.PutItemInContainer(item.guid, alice.guid), wait=1)
    assert (sandbox.contents_of(chest), alice.amount_of("Pyreal")) == ([], 550)
    assert alice.do(m.NoLongerViewingContents(chest), wait=16).of(m.CloseGroundContainer)
    assert len(sandbox.contents_of(chest)) == 4


def test_a_key_opens_the_strongbox_once(sandbox, alice):
    box, key = sandbox.spawn("Strongbox", NEAR), sandbox.give("Alice", "Iron Key")
    heard = alice.do(m.UseItem(box), wait=1)
    assert (heard.lines, heard.one(m.UseDone).error) == (["The Strongbox is locked."], 0)
    assert alice.do(m.UseWithTarget(key, box), wait=1).of(m.InventoryRemoveObject, guid=key)
    assert alice.do(m.UseItem(box), wait=1).of(m.ViewContents)


def test_buying_and_selling(sandbox, alice):
    shop = sandbox.spawn("Shopkeeper")
    heard = alice.do(m.UseItem(shop), wait=1)
    assert heard.order(m.UseDone, m.ApproachVendor) == [m.UseDone, m.ApproachVendor]
    wares = {ware.weenie.name: ware.guid for ware in heard.one(m.ApproachVendor).items}

    def buy(name, amount):
        return alice.do(m.BuyItems(shop, (m.ItemAmount(amount=amount, guid=wares[name]),)))

    assert int_property(buy("Bread", 10), PropertyInt.COIN_VALUE) == 380
    assert alice.amount_of("Bread") == 10
    for heard in (buy("Battle Axe", 1), buy("Pack", 2**31 - 1)):
        assert heard.order(Failed, m.UseDone) == [Failed, m.UseDone]

    heard = alice.do(m.SellItems(shop, (m.ItemAmount(amount=10, guid=alice.item("Bread").guid),)))
    assert heard.of(m.ItemServerSaysContainId, container_guid=shop)
    assert (alice.amount_of("Pyreal"), alice.amount_of("Bread")) == (420, 0)


def test_secure_trade(alice, bob):
    apples, wand = alice.item("Apple").guid, bob.item("Training Wand").guid
    assert alice.do(m.OpenTradeNegotiations(bob.guid), wait=3).of(m.RegisterTrade)
    alice.do(m.AddToTradeRequest(apples), m.AcceptTradeRequest(), wait=0.1)
    assert bob.news().of(m.AddToTrade, guid=apples, side=2)
    assert alice.do(m.DropItem(apples)).one(Failed).error == ErrorCode.TRADE_ITEM_BEING_TRADED

    bob.do(m.AddToTradeRequest(wand), m.AcceptTradeRequest(), wait=0.1)
    assert alice.amount_of("Apple") == 3, "a changed offer needs accepting again"
    assert alice.do(m.AcceptTradeRequest()).of(m.WeenieError, error=ErrorCode.TRADE_COMPLETE)
    assert (bob.amount_of("Apple"), alice.amount_of("Training Wand")) == (6, 2)
    bob.do(m.ChangeCombatMode(2))
    assert alice.news().one(m.CloseTrade).reason == 2


def test_appraisal(sandbox, alice):
    def appraise(guid):
        return alice.do(m.IdentifyObject(guid)).one(m.IdentifyObjectResponse)

    assert appraise(alice.item("Training Sword").guid).weapon.damage == 12
    assert appraise(alice.item("Apple").guid).ints[PropertyInt.VALUE] == 15
    assert appraise(sandbox.spawn("Rat")).creature.max_health == 12
    assert not appraise(0x8FFF_FFFF).success


def test_a_vendor_resells_an_item_once_and_then_skips_it_in_silence(sandbox, alice, bob):
    shop, wand = sandbox.spawn("Shopkeeper"), alice.item("Training Wand").guid
    stock = alice.do(m.SellItems(shop, (m.ItemAmount(guid=wand),))).one(m.ApproachVendor).items
    assert (stock[-1].guid, stock[-1].amount) == (wand, 1)
    order = m.BuyItems(shop, (m.ItemAmount(amount=2, guid=wand),))
    assert [each.guid for each in bob.do(order).of(m.CreateObject)] == [wand]
    heard = alice.do(order)
    assert heard.order(m.CreateObject, Failed, m.UseDone) == [m.UseDone]


def test_a_collector_takes_one_of_what_it_wants_and_hands_back_what_it_examines(sandbox, alice):
    collector = sandbox.spawn("Collector")
    tails, garnet = sandbox.give("Alice", "Rat Tail", 10), sandbox.give("Alice", "Garnet")
    heard = alice.do(m.GiveObjectRequest(collector, tails, 5), wait=2)
    assert heard.lines == ["You give Collector Rat Tail.", "Collector gives you 10 Pyreals."]
    heard = alice.do(m.GiveObjectRequest(collector, garnet), wait=2)
    assert heard.one(Failed).error == ErrorCode.TRADE_AI_REFUSE_EMOTE
    assert heard.one(m.Tell).sender == "Collector"
    assert (alice.amount_of("Rat Tail"), alice.amount_of("Garnet")) == (9, 1)


@pytest.mark.parametrize(
    ("pair", "clashes"),
    [
        (("Kite Shield", "Training Bow"), True),
        (("Kite Shield", "Training Wand"), True),
        (("Kite Shield", "Great Sword"), True),
        (("Kite Shield", "Battle Axe"), False),
        (("Arrow", "Crossbow"), True),
        (("Quarrel", "Crossbow"), False),
        (("Quarrel", "Battle Axe"), False),
    ],
)
def test_what_clashes_is_refused_either_way_round(sandbox, alice, bob, pair, clashes):
    for visitor, (first, second) in ((alice, pair), (bob, reversed(pair))):
        sandbox.give(visitor.guid, first)
        sandbox.give(visitor.guid, second)
        assert visitor.wield(first).of(m.WieldItem)
        assert bool(visitor.wield(second).of(Failed)) == clashes


def test_a_weapon_may_need_a_level(sandbox, alice):
    sandbox.give("Alice", "Heirloom Sword")
    assert alice.wield("Heirloom Sword").one(Failed).error == ErrorCode.LEVEL_TOO_LOW
