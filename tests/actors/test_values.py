"""What users receive can be imported, pickled and turned into JSON."""

import enum
import inspect
import json
import pickle
import typing
from collections.abc import Mapping, Set

import attrs
import pytest

import portalspace
from portalspace import runtime
from portalspace.actors.values import Value
from portalspace.net import messages, names
from portalspace.testing import simulated
from portalspace.world import geometry
from tests.actors.character.support import TABLES, Play


def types_in(annotation):
    yield typing.get_origin(annotation) or annotation
    for argument in typing.get_args(annotation):
        for each in argument if isinstance(argument, list) else [argument]:
            yield from types_in(each)


def is_public(name):
    """`run` and `do` are an action's own code, and the rest are there for the actors."""
    for_actors = ("sheet", "abilities", "shapes", "remote_courses", "crew")
    return name[0] != "_" and name not in ("run", "do", *for_actors)


def annotations_of(kind):
    """Those of its public fields, and of what its public properties and methods return."""
    if attrs.has(kind):
        yield from (field.type for field in attrs.fields(kind) if is_public(field.name))
    for name, member in inspect.getmembers(kind):
        function = getattr(member, "fget", member)
        if is_public(name) and inspect.isfunction(function):
            yield function.__annotations__.get("return")


def test_every_type_that_users_receive_can_be_imported():
    exported = [getattr(portalspace, name) for name in portalspace.__all__]
    public = [
        *exported,
        *(v for m in (messages, names, runtime, geometry) for v in vars(m).values()),
    ]
    givers = [
        kind
        for kind in exported
        if inspect.isclass(kind)
        and (attrs.has(kind) or kind in (portalspace.Client, portalspace.Runtime))
    ]
    missing = {
        f"{giver.__name__} gives {kind.__name__}"
        for giver in givers
        for annotation in annotations_of(giver)
        for kind in types_in(annotation)
        if inspect.isclass(kind) and kind.__module__.startswith("portalspace")
        if not (any(kind is each for each in public) or issubclass(kind, Mapping | Set))
    }
    assert missing == set()


def test_the_values_of_the_features_can_gain_a_field():
    for name in portalspace.__all__:
        kind = getattr(portalspace, name)
        if ".features." in getattr(kind, "__module__", "") and not issubclass(kind, enum.Enum):
            assert (attrs.has(kind), issubclass(kind, Value)) == (True, True), name


@simulated()
async def test_everything_from_a_short_life_survives_pickle_json_and_asdict(sim):
    async with sim.connect() as bot:
        stream = bot.events(limit=10_000)
        await bot.create_fellowship("Us")
        await bot.appraise(bot.nearest("Rat"))
        results = [await bot.kill(bot.nearest("Rat")), await bot.browse(bot.nearest("Shopkeeper"))]
        await bot.equip(bot.carried("Training Wand")[0])
        await bot.cast(2)
        values = [bot.character, *results, *bot.entities.values(), *iter(stream.poll, None)]
    assert len({type(value) for value in values}) > 15
    for value in values:
        assert pickle.loads(pickle.dumps(value)) == value
        assert json.loads(json.dumps(value.to_dict(), allow_nan=False)) == value.to_dict()
        assert attrs.asdict(value).keys() == attrs.fields_dict(type(value)).keys()


@simulated()
async def test_plain_data_has_names_and_keeps_numbers_in_their_places(sim):
    async with sim.connect() as bot:
        await bot.set_combat_mode("melee")
        player, character = bot.player, bot.character.to_dict()
    x, y, z = player.position.origin
    assert player.to_dict()["position"]["origin"] == {"x": x, "y": y, "z": z}
    assert player.to_dict()["properties"]["combat_mode"] == 2
    place = attrs.asdict(player)["position"]
    assert (place["origin"], place["rotation"]) == ((x, y, z), player.position.rotation)
    assert (character["name"], character["health"]["fraction"]) == ("Alice", 1)


def test_a_pickled_character_keeps_the_figures_that_need_the_tables():
    state = Play(tables=TABLES).state
    assert pickle.loads(pickle.dumps(state)).skills == state.skills


def test_an_error_keeps_its_fate_through_pickle():
    error = portalspace.ActionRefused("No.", 7).ending(sent=True, partial=[1])
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), copy.code, copy.fate, copy.partial) == (type(error), 7, "refused", [1])


@simulated(world="empty", log_off_time=0)
async def test_the_collections_of_the_state_work_as_mappings_and_sets_do(sim):
    async with sim.connect() as bot:
        before = bot.entities
        well = sim.server.spawn("Well")
        await bot.wait_until(lambda: well in bot.entities, timeout=5)
        assert bot.entities.keys() - before.keys() == {well}
        assert bot.entities == dict(bot.entities)
        spells = bot.character.spells
    assert (spells.issuperset([2, 6]), spells.issubset([2, 6])) == (True, False)
    assert (spells.intersection([2, 999]), spells.union([999]) - spells) == ({2}, {999})
    assert spells.difference(spells - {2}) == {2}


@simulated(world="empty")
async def test_entities_share_no_properties_that_can_be_written(sim):
    async with sim.connect() as bot:
        with pytest.raises(TypeError):
            bot.carried("Apple")[0].properties["mine"] = 1


@pytest.mark.parametrize(
    "make",
    [
        lambda flag: portalspace.SetOption("auto_repeat_attacks", flag),
        lambda flag: portalspace.QuitFellowship(flag),
        lambda flag: portalspace.HoldKeys(run=flag),
    ],
)
def test_a_flag_given_as_text_is_refused_at_the_call(make):
    assert make(0) == make(False)
    with pytest.raises(TypeError, match="not the text 'false'"):
        make("false")
