"""Playing through the page."""

import pytest

from portalspace.net import messages as m
from portalspace.sandbox import spot
from portalspace.testing import simulated
from portalspace.viewer.land import point_of
from tests.client.viewer.support import open_page


async def select(page, thing):
    page.send("select", guid=thing["guid"], incarnation=thing["incarnation"])
    await page.until(lambda: (page.state["selection"] or {}).get("guid") == thing["guid"])
    return page.state["selection"]


@simulated()
async def test_a_rat_is_inspected_killed_and_looted(sim):
    async with sim.connect() as alice, open_page(alice) as page:
        rat = page.figures[(await page.until(lambda: page.figures and alice.nearest("Rat"))).guid]
        assert (await select(page, rat))["verbs"] == ["attack", "go to"]
        await page.until(lambda: page.state["selection"]["health"] == 1)
        page.act(rat)
        corpse = await page.until(lambda: page.figure("Corpse of Rat"))
        assert page.texts("dealt")
        page.act(corpse)
        name, item = (await page.until(lambda: page.shelf("Corpse of Rat"))).popitem()
        page.act(item)
        await page.until(lambda: name not in page.shelf("Corpse of Rat"))
        assert name in page.shelf("Pack")
        assert page.texts("error") == []


@simulated()
async def test_things_are_bought_sold_unequipped_and_dropped(sim):
    async with sim.connect() as alice, open_page(alice) as page:
        page.act(await page.until(lambda: page.figure("Shopkeeper")))
        ware, purse = (
            (await page.until(lambda: page.shelf("For sale")))["Apple"],
            alice.character.pyreals,
        )
        page.act(ware)
        await page.until(lambda: alice.character.pyreals == purse - int(ware["note"]))
        page.act(page.shelf("Pack")["Training Bow"], "sell")
        await page.until(lambda: "Training Bow" not in page.shelf("Pack"))
        page.act(page.shelf("Equipped")["Training Sword"])
        page.act(await page.until(lambda: page.shelf("Pack").get("Training Sword")), "drop")
        await page.until(lambda: page.figure("Training Sword"))
        assert page.texts("error") == []


@simulated(world="empty")
async def test_a_click_breaks_off_an_attack_without_complaint(sim):
    sim.server.spawn("Cow", at=spot(0, 40))
    async with sim.connect() as alice, open_page(alice) as page:
        page.act(await page.until(lambda: page.figure("Cow")))
        await page.until(lambda: page.state["course"]["target"])
        x, y = point_of(spot(-10, 0))
        page.order("walk", x=x, y=y)
        await page.watch_for(10)
        assert sim.server.position_of("Alice").distance_to(spot(-10, 0)) < 1
        assert sim.server.received("Alice", m.TargetedMeleeAttack) == []
        assert page.texts("error") == []


@simulated()
async def test_a_click_on_a_reborn_guid_is_not_for_its_new_holder(sim):
    async with sim.connect() as alice, open_page(alice) as page:
        chest = await page.until(lambda: page.figure("Chest"))
        sim.server.reincarnate("Chest", newer=True)
        await page.watch_for(1)
        page.act(chest)
        assert await page.until(lambda: page.texts("error")) == ["It is no longer there."]


@simulated(world="empty")
async def test_the_shadow_stays_on_the_ground_in_a_jump(sim):
    async with sim.connect() as alice, open_page(alice) as page:
        await page.until(lambda: page.state["camera"])
        assert page.state["lift"] == 0
        page.order("jump")
        await page.until(lambda: page.state["lift"] > 0.2)
        await page.until(lambda: page.state["lift"] == 0)


@pytest.mark.parametrize("x", [-5.0, 1e308, 10**400, float("nan")], ids=lambda x: f"{x!r:.8}")
@simulated(world="empty")
async def test_a_click_outside_the_world_is_refused(sim, x):
    async with sim.connect() as alice, open_page(alice) as page:
        await page.until(lambda: page.state["camera"])
        page.order("walk", x=x, y=100)
        assert "edge of the world" in (await page.until(lambda: page.texts("error")))[0]


@pytest.mark.parametrize(
    ("typed", "style", "shown"),
    [
        ("  hello ", "say", "hello"),
        ("/Tell Alice , hi, you", "tell", "hi, you"),
        ("/me waves", "emote", "waves"),
        ("/loc", "notice", "0x7F7F0025"),
        ("@loc", "notice", "0x7F7F0025"),
        ("/tell Alice", "error", "/tell Name, text"),
    ],
)
@simulated(world="empty")
async def test_typed_lines(sim, typed, style, shown):
    async with sim.connect() as alice, open_page(alice) as page:
        await page.until(lambda: page.state["camera"])
        page.order("chat", text=typed)
        await page.watch_for(1)
        assert [text for text in page.texts(style) if shown in text]
