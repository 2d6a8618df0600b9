"""Making, deleting, restoring and switching characters."""

from functools import partial

import pytest
import trio

import portalspace
from portalspace import CharacterNotFound, CreationRefused, LoginRefused, NewCharacter, Replay
from portalspace.actors.session.creation import build_of
from portalspace.hosting.links.memory import ADDRESS
from portalspace.net import messages as m
from portalspace.sandbox.model.tables import TABLES
from portalspace.testing import simulated
from tests import checkout
from tests.world.rules import vectors

WYN = NewCharacter(
    "Wyn",
    heritage="Sho",
    sex="female",
    template="archer",
    attributes={"Strength": 40, "self": 20},
    trained=["life magic"],
    town="sandbox",
    looks={"hair style": 3, "skin_hue": 0.25},
)


def lobby(sim, function):
    return partial(function, ADDRESS, account="alice", password="pw", runtime=sim.runtime)


def listed(roster):
    return [(each.name, bool(each.delete_seconds)) for each in roster.characters]


def test_a_new_character_is_what_was_asked_for_and_its_journal_replays(tmp_path):
    @simulated(world="academy")
    async def play(sim):
        async with sim.connect(create=WYN, journal=tmp_path / "run.journal") as bot:
            (form,) = sim.server.received("Wyn", m.CharacterCreate)
            assert (form.heritage, form.gender, form.template) == (3, 2, 2)
            assert form.appearance == m.Appearance(hair_style=3, skin_hue=0.25)
            points = {name: each.base for name, each in bot.character.attributes.items()}
            assert list(points.values()) == [40, 60, 100, 100, 10, 20]
            training = {name: each.training for name, each in bot.character.skills.items()}
            assert (training["missile_weapons"], training["life_magic"]) == (
                "specialized",
                "trained",
            )
            assert (training["run"], training["war_magic"]) == ("trained", "untrained")
            assert bot.character.skill_credits == 8
            with bot.events(portalspace.RawMessage):
                await bot.send(b"\xb1\xf7\0\0\0\0\0\0\x01\x70\0\0")
            await bot.switch_character("alice")

    play()
    with Replay(tmp_path / "run.journal") as replay:
        replay.run()
        assert replay.divergence is None


@pytest.mark.parametrize(
    ("wishes", "reason"),
    [
        ({"name": "The Admin"}, "banned word"),
        ({"heritage": "elf"}, "no heritage: choose from"),
        ({"heritage": "olthoi"}, "no heritage"),
        ({"sex": 3}, "no sex 3"),
        ({"template": "bard"}, "choose from adventurer, soldier, archer, mage"),
        ({"template": -1}, "no template -1"),
        ({"town": 4}, "no town 4"),
        ({"town": -1}, "cannot create"),
        ({"looks": {"nose": 4}}, "nose must be from 0 to 3"),
        ({"template": "mage", "attributes": {"strength": 41}}, "add up to 331"),
        ({"template": "mage", "trained": ["healing"]}, "cost 54 credits, and there are 52"),
        ({"trained": ["sling"]}, "no skill 8"),
    ],
)
def test_a_flawed_character_is_refused_with_the_reason(wishes, reason):
    with pytest.raises(CreationRefused, match=reason):
        build_of(NewCharacter(**{"name": "Wyn"} | wishes), TABLES)


@pytest.mark.parametrize(
    "wishes",
    [
        {"attributes": {"luck": 50}},
        {"attributes": {"focus": 101}},
        {"trained": "healing"},
        {"specialized": ["juggling"]},
        {"looks": {"skin_hue": 2}},
        {"looks": {"eyes": 0.5}},
    ],
)
def test_nonsense_fails_at_once(wishes):
    with pytest.raises((TypeError, ValueError)):
        NewCharacter("Wyn", **wishes)


def test_every_template_and_every_plain_character_passes_the_rules():
    for tables in TABLES, vectors.tables():
        for key, heritage in tables.creation.heritages.items():
            assert build_of(NewCharacter("Wyn", heritage=heritage.name), tables).heritage == key
    for template in TABLES.creation.heritages[1].templates:
        built = build_of(NewCharacter("Wyn", template=template.name), TABLES)
        assert built.attributes == template.attributes


@simulated(world="empty", harsh=True)
async def test_without_tables_the_server_judges_and_no_other_build_is_tried(sim):
    with pytest.raises(CreationRefused, match="dats="):
        sim.launch(create=WYN)
    dear = NewCharacter("Wyn", specialized=["war magic", "void magic"])
    with pytest.raises(CreationRefused):
        await lobby(sim, portalspace.list_characters)(create=dear)
    assert len(sim.server.received("Alice", m.CharacterCreate)) == 1


@simulated(seeds=2, world="empty", loss=0.05, limit=5000)
async def test_deleting_and_restoring(sim):
    delete, restore = (
        lobby(sim, each) for each in (portalspace.delete_character, portalspace.restore_character)
    )
    sim.server.add_account("alice", "pw", ["First", "Second"])
    async with sim.connect("alice", "pw", character="Second"):
        pass  # The server now lists it first.
    await trio.sleep(10)
    for _ in range(2):
        assert listed(await delete("first")) == [("First", True), ("Second", False)]
    with pytest.raises(CharacterNotFound, match="being deleted"):
        await sim.launch("alice", "pw", character="First").ready()
    with pytest.raises(CharacterNotFound, match="no character 'Third'"):
        await delete("Third")
    with pytest.raises(TypeError, match="by its name"):
        await delete(0)
    for _ in range(2):
        assert listed(await restore("First")) == [("First", False), ("Second", False)]

    await delete("First")
    sim.server.add_account("bob", "pw", ["First"])
    with pytest.raises(LoginRefused, match="would not restore 'First'"):
        await restore("First")
    await trio.sleep(3601)
    assert listed(await lobby(sim, portalspace.list_characters)()) == [("Second", False)]


@simulated(seeds=3, world="empty", loss=0.05)
async def test_switching_characters(sim):
    sim.server.add_account("alice", "pw", ["First", "Second"])
    async with sim.connect("alice", "pw") as bot:
        session = bot.snapshot.session.authority
        await bot.switch_character("first")
        with pytest.raises(CharacterNotFound, match="it has First, Second"):
            await bot.switch_character("Third")
        assert bot.snapshot.session.authority == session
        await bot.switch_character("second")
        assert (bot.character.name, sim.server.players) == ("Second", ["Second"])
        await bot.reconnect()
        assert bot.character.name == "Second"


def test_the_manuals_sample_runs():
    (sample,) = checkout.samples("characters")
    exec(sample, names := {})
    names["test_a_mage_grows"]()
