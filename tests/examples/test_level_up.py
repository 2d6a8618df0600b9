from examples import level_up
from portalspace.sandbox import spot
from portalspace.testing import simulated


@simulated(world="academy")
async def test_a_new_soldier_leaves_hunts_grows_salvages_and_comes_home(sim, capsys):
    async with sim.connect(create=level_up.BUILD) as bot:
        await level_up.bot(bot)
        assert bot.character.level == level_up.GOAL
        assert bot.character.unspent_experience < bot.character.experience / 4
        carried = [item.name for item in sim.server.inventory_of("Tamsin")]
        assert any(name.startswith("Salvage (") for name in carried)
        assert "Iron Mace" not in carried
        assert sim.server.position_of("Tamsin").distance_to(spot(3, -10)) < 6
        assert sim.server.trespasses("Tamsin") == []
    assert "Home at level 3" in capsys.readouterr().out
