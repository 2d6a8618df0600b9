"""Playing through the page."""

import pytest
import trio

from portalspace import Question
from portalspace.net import messages as m
from portalspace.sandbox import ACADEMY, spot
from portalspace.testing import simulated
from tests.client.viewer.support import identity, open_page


def labels(holder):
    return [each["label"] for each in holder["buttons"]]


@simulated()
async def test_a_rat_is_inspected_killed_and_looted(sim):
    async with sim.connect() as alice, open_page(alice) as page:
        rat = page.figures[(await page.until(lambda: page.figures and alice.nearest("Rat"))).guid]
        assert labels(await page.select(rat)) == ["attack", "go to"]
        await page.until(lambda: page.state["selection"]["health"] == 1)
        page.act(rat)
        corpse = await page.until(lambda: page.figure("Corpse of Rat"))
        assert page.texts("dealt")
        page.act(corpse)
        name, item = (await page.until(lambda: page.rows("Corpse of Rat"))).popitem()
        page.act(item)
        await page.until(lambda: name not in page.rows("Corpse of Rat"))
        assert name in page.rows("Pack")
        assert page.texts("error") == []


@simulated()
async def test_things_are_bought_sold_unequipped_and_dropped(sim):
    async with sim.connect() as alice, open_page(alice) as page:
        page.act(await page.until(lambda: page.figure("Shopkeeper")))
        ware, purse = (
            (await page.until(lambda: page.rows("Shopkeeper")))["Apple"],
            alice.character.pyreals,
        )
        page.act(ware)
        await page.until(lambda: alice.character.pyreals == purse - int(ware["note"]))
        page.act(page.rows("Pack")["Training Bow"], "sell")
        await page.until(lambda: "Training Bow" not in page.rows("Pack"))
        page.act(page.rows("Equipped")["Training Sword"])
        page.act(await page.until(lambda: page.rows("Pack").get("Training Sword")), "drop")
        await page.until(lambda: page.figure("Training Sword"))
        assert page.texts("error") == []


@simulated(world="empty")
async def test_a_click_breaks_off_an_attack_without_complaint(sim):
    sim.server.spawn("Cow", at=spot(0, 40))
    async with sim.connect() as alice, open_page(alice) as page:
        page.act(await page.until(lambda: page.figure("Cow")))
        await page.until(lambda: page.state["course"]["target"])
        page.walk_to(spot(-10, 0))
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
        page.order("walk", x=x, y=100, z=0, cell=0)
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
        ("/roleplay Well met", "say", "Well met"),
        ("/general Anyone?", "say", "Anyone?"),
        ("/tell Nobody, hi", "error", "No character of that name"),
        ("/afk on", "notice", "Done."),
        ("practice", "error", "password"),
    ],
)
@simulated(world="empty")
async def test_typed_lines(sim, typed, style, shown):
    async with sim.connect() as alice, open_page(alice) as page:
        await page.until(lambda: page.state["camera"])
        page.order("chat", text=typed)
        await page.watch_for(1)
        assert len([line for line in page.lines if shown in line["text"]]) == 1
        assert [text for text in page.texts(style) if shown in text]


@simulated(world="empty")
async def test_a_vendor_pays_the_price_that_the_button_names(sim):
    sim.server.spawn("Shopkeeper", at=spot(0, 2))
    async with sim.connect() as alice, open_page(alice) as page:
        page.act(await page.until(lambda: page.figure("Shopkeeper")))
        await page.until(lambda: page.section("Shopkeeper"))
        for name in "Arrow", "Training Bow":
            arrows, purse = await page.select(page.rows("Pack")[name]), alice.character.pyreals
            (label,) = (each for each in labels(arrows) if each.startswith("sell"))
            page.press(label, arrows)
            await page.watch_for(1)
            assert alice.character.pyreals - purse == int(label.split()[-1])


@simulated(world="empty")
async def test_walking_away_closes_the_pages_chest_and_leaves_a_bots_open(sim):
    sim.server.spawn("Chest", at=spot(0, 2))
    async with sim.connect() as alice, open_page(alice) as page:
        page.act(await page.until(lambda: page.figure("Chest")))
        await page.until(lambda: page.section("Chest"))
        page.walk_to(spot(0, -12))
        await page.until(lambda: not alice.character.open_container and not page.section("Chest"))
        await alice.wait_until(lambda: alice.character.route is None)
        await alice.open(alice.nearest("Chest"))
        await alice.move_to(spot(0, -12))
        await page.watch_for(1)
        assert alice.character.open_container
        assert not page.section("Chest")
        assert page.texts("error") == []


@simulated(world="academy")
async def test_a_click_finds_its_way_through_a_dungeon(sim):
    async with sim.connect() as alice, open_page(alice) as page:
        await page.until(lambda: page.state["camera"])
        page.walk_to(ACADEMY["rats"])
        assert len(await page.until(lambda: page.state["route"])) > 1
        await alice.wait_until(lambda: alice.character.route is None)
        await page.pull()
        assert alice.distance_to(ACADEMY["rats"]) < 1
        assert "open" in [each.get("door") for each in page.figures.values()]
        assert len({place["cell"] for place in page.trail}) > 4
        assert sim.server.trespasses("Alice") == []


@simulated(world="empty")
async def test_a_spell_is_cast_on_the_one_who_is_picked(sim):
    async with sim.connect() as alice, sim.connect("bob") as bob, open_page(alice) as page:
        await alice.equip(alice.carried("Training Wand")[0])
        page.drawer = "spells"
        book = await page.until(lambda: page.rows("Spell book"))
        page.press("Cast on…", book["Spell 1"], target=identity(page.figure("Bob")))
        await page.until(lambda: bob.character.enchantments)
        await page.watch_for(3)
        page.press("Cast", book["Spell 2"])
        assert list(await page.until(lambda: page.rows("Enchantments"))) == ["Spell 2"]


@simulated(world="empty")
async def test_only_the_trade_on_show_is_accepted(sim):
    async with sim.connect() as alice, sim.connect("bob") as bob, open_page(alice) as page:
        page.act(await page.until(lambda: page.figure("Bob")), "trade")
        await page.until(lambda: page.section("Bob offers"))
        page.act(page.rows("Pack")["Training Bow"], "offer")
        await page.until(lambda: page.rows("You offer"))
        await bob.offer(bob.carried("Apple")[0])
        await alice.sleep(1)
        page.press("Accept", page.section("You offer"))
        assert "changed the offer" in (await page.until(lambda: page.texts("error")))[0]
        await page.until(lambda: "Apple" in page.rows("Bob offers"))
        page.press("Accept", page.section("You offer"))
        assert [item.name for item in await bob.accept_trade()] == ["Training Bow"]
        await alice.sleep(2)
        page.press("End trade", page.section("You offer"))
        await page.until(lambda: not page.state["dealings"])


@simulated(world="empty")
async def test_a_fellowship_is_founded_joined_and_disbanded(sim):
    async with sim.connect() as alice, sim.connect("bob") as bob, open_page(alice) as page:
        await bob.set_option("ignore_fellowship_requests", False)
        page.drawer = "fellowship"
        page.press("Create", await page.until(lambda: page.section("Fellowship")), text=" Band ")
        await page.until(lambda: page.section("Band"))
        page.act(page.figure("Bob"), "recruit")
        await bob.confirm(await bob.wait_for(Question))
        await page.until(lambda: set(page.rows("Band")) == {"Alice", "Bob"})
        page.act(page.figure("Bob"), "dismiss")
        await page.until(lambda: set(page.rows("Band")) == {"Alice"})
        page.press("Disband", page.section("Band"))
        await page.until(lambda: page.section("Fellowship") and not bob.character.fellowship)


@simulated(world="empty")
async def test_the_bot_panel_says_what_the_bot_is_doing_and_why(sim):
    async def hunt():
        with alice.doing("Hunting", why="the purse is light"):
            await alice.kill(alice.nearest("Cow"))

    sim.server.spawn("Cow", at=spot(0, 20))
    async with sim.connect() as alice, open_page(alice) as page, trio.open_nursery() as nursery:
        page.drawer = "bot"
        await page.until(lambda: page.figure("Cow"))
        nursery.start_soon(hunt)
        ((name, action),) = (await page.until(lambda: page.rows("Actions"))).items()
        assert name == "Kill · Cow"
        assert action["note"].startswith("running")
        assert page.rows("Doing")["Hunting"]["detail"] == "the purse is light"
        nursery.cancel_scope.cancel()
    assert alice.activities == ()


@simulated(world="academy")
async def test_experience_and_credits_are_spent_at_the_price_shown(sim):
    async with sim.connect() as alice, open_page(alice) as page:
        sim.server.award("Alice", 5000, skill_credits=20)
        await alice.sleep(1)
        page.drawer, before = "skills", alice.character
        strength = (await page.until(lambda: page.rows("Attributes")))["Strength"]
        page.press(f"+1 for {before.cost_of('strength'):,}", strength)
        await page.until(lambda: page.rows("Attributes")["Strength"]["note"] != strength["note"])
        spent = before.unspent_experience - alice.character.unspent_experience
        assert spent == before.cost_of("strength")
        name, skill = next(each for each in page.rows("Untrained").items() if each[1]["buttons"])
        page.press(labels(skill)[0], skill)
        await page.until(lambda: name in page.rows("Skills"))


@simulated(world="empty")
async def test_without_the_tables_the_skills_panel_says_what_it_needs(sim):
    async with sim.connect() as alice, open_page(alice) as page:
        page.drawer = "skills"
        assert "DAT files" in (await page.until(lambda: page.section("To spend")))["text"]
        assert labels(page.rows("Attributes")["Strength"]) == []
