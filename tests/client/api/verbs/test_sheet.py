import pytest

from portalspace import ActionRefused, ConfigError, Fate, Improve, NewCharacter
from portalspace.net import messages as m
from portalspace.testing import simulated

SOLDIER = NewCharacter("Brand", attributes={"strength": 100}, specialized=["heavy weapons"])


async def award(sim, bot, experience):
    total = bot.character.experience + experience
    sim.server.award(bot.character.name, experience)
    await bot.wait_until(lambda: bot.character.experience == total, timeout=30)
    await bot.send(m.PingRequest())


@simulated(world="academy", loss=0.05)
async def test_a_character_grows_at_the_prices_that_it_was_told(sim):
    async with sim.connect(create=SOLDIER) as bot:
        assert (bot.character.level, bot.character.skill_credits) == (1, 40)
        await award(sim, bot, bot.character.experience_to_level() - 1)
        assert bot.character.level == 1
        await award(sim, bot, 5201)
        assert (bot.character.level, bot.character.skill_credits) == (4, 43)

        assert bot.character.cost_of("lockpick") is None
        price = bot.character.credits_to_train("Lockpick")
        await bot.train("Lockpick")
        await bot.train("Lockpick")
        assert bot.character.skill_credits == 43 - price
        assert bot.character.credits_to_train("lockpick") is None

        for name, figure in {
            "self": lambda me: me.attributes["self"].base,
            "Health": lambda me: me.health.maximum,
            "heavy weapons": lambda me: me.skills["heavy_weapons"].base,
            "lockpick": lambda me: me.skills["lockpick"].base,
            "run": lambda me: me.skills["run"].base,
        }.items():
            before, cost = bot.character, bot.character.cost_of(name, 3)
            assert await bot.improve(name, experience=cost - 1) == cost - 1
            assert figure(bot.character) == figure(before) + 2
            assert await bot.improve(name) == 1
            assert figure(bot.character) == figure(before) + 3
            assert bot.character.unspent_experience == before.unspent_experience - cost

        grown = bot.character
        await bot.reconnect()
        assert (bot.character.skills, bot.character.attributes) == (grown.skills, grown.attributes)


@simulated(world="academy")
async def test_what_the_server_would_ignore_is_refused_with_a_reason_and_not_sent(sim):
    async with sim.connect(create=NewCharacter("Wyn", template="Mage")) as bot:
        await award(sim, bot, 100)
        for call, reason in (
            (lambda: bot.improve("strength"), "takes 110 experience, and 100 is unspent"),
            (lambda: bot.improve("strength", 151), "highest rank"),
            (lambda: bot.improve("mana", experience=10**6), "highest rank"),
            (lambda: bot.improve("cooking"), "not trained"),
            (lambda: bot.train("melee defense"), "takes 10 credits, and 4 are unspent"),
            (lambda: bot.train("axe"), "no skill axe"),
        ):
            with pytest.raises(ActionRefused, match=reason) as refusal:
                await call()
            assert refusal.value.fate is Fate.NOT_SENT


@simulated(world="empty")
async def test_without_the_tables_amounts_must_be_given(sim):
    async with sim.connect() as bot:
        sim.server.award("Alice", skill_credits=9)
        await award(sim, bot, 10**6)
        with pytest.raises(ConfigError, match="dats="):
            bot.character.cost_of("focus")
        with pytest.raises(ActionRefused, match="Give experience="):
            await bot.improve("focus")
        with pytest.raises(ActionRefused, match="Give price="):
            await bot.train("cooking")
        with pytest.raises(ActionRefused, match="has failed") as refusal:
            await bot.improve("focus", experience=10**6)
        assert refusal.value.fate is Fate.REFUSED
        with pytest.raises(ActionRefused, match="did not train cooking for 5"):
            await bot.train("cooking", price=5)
        await bot.improve("focus", experience=110)
        await bot.train("cooking", price=4)
        assert bot.character.attributes["focus"].base == 56
        assert bot.character.skills["cooking"].training == "trained"


@pytest.mark.parametrize("arguments", [("luck",), ("run", 0), ("run", 2, 100), ("run", 1, -5)])
def test_a_wrong_argument_fails_at_the_call(arguments):
    with pytest.raises(ValueError):  # noqa: PT011
        Improve(*arguments)
