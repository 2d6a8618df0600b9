import attrs
import pytest

from portalspace.kit.loot.profile import APPRAISAL_TRIES
from portalspace.net import messages as m
from portalspace.testing import simulated
from tests.client.kit.loot.support import (
    KEEP,
    KEEP_UP_TO,
    NO_LOOT,
    SELL,
    entity,
    load,
    named,
    text_of,
)

BURDEN, VALUE = 5, 19


def test_the_verdict_says_which_rule_decided_and_why(tmp_path):
    text = text_of(
        ("Off", KEEP, (9999, "true")), ("Dear peas", SELL, named("Pea$"), (3, 500, VALUE))
    )
    profile = load(tmp_path, text)
    assert str(profile.explain(entity(name="Gold Pea", value=500))) == (
        "sell: rule 2 ('Dear peas') says sell, "
        "since the value is at least 500 and the name matches 'Pea$'."
    )
    assert str(profile.explain(entity(name="Lead Pea", value=499))) == "no_loot: no rule matches."


@pytest.mark.parametrize(
    ("requirement", "cause"),
    [
        ((14, 255, 0, 0, 360, 9), "colours"),
        ((2, 100, 0x0D00_0003), "key is unknown"),
        (named("("), "cannot be read"),
        (named("(a{9999}){9999}"), "too large"),
    ],
)
def test_what_cannot_be_judged_is_named_at_loading_and_gets_nothing_sold(
    tmp_path, caplog, requirement, cause
):
    profile = load(tmp_path, text_of(("Odd", KEEP, requirement), ("Junk", SELL, named("Robe"))))
    [warning] = caplog.messages
    assert "rule 1 ('Odd')" in warning
    assert cause in warning
    assert profile.explain(entity(name="Rock")).action == "no_loot"
    verdict = profile.explain(entity(name="Robe"))
    assert (verdict.action, verdict.rule.name) == ("keep", "Junk")
    assert cause in str(verdict)


def test_a_pattern_that_backtracks_badly_is_given_up(tmp_path):
    profile = load(tmp_path, text_of(("Slow", KEEP, named("^(a|aa|a?)+(a|aa)+$"))))
    assert "takes too long" in str(profile.explain(entity(name="a" * 200 + "!")))


@simulated(world="empty")
async def test_looting_appraises_only_what_it_must(sim, tmp_path):
    text = text_of(
        ("Cash", KEEP, named("^Pyreal$")), ("Light food", SELL, (7, 6), (2, 1000, BURDEN))
    )
    async with sim.connect() as bot:
        chest = sim.server.spawn("Chest")
        await bot.wait_until(lambda: chest in bot.entities, timeout=5)
        haul = await bot.loot(chest, load(tmp_path, text))
    appraised = [each.guid for each in sim.server.received("Alice", m.IdentifyObject)]
    assert sorted(item.name for item in haul) == ["Bread", "Pyreal"]
    assert appraised == [item.guid for item in haul if item.name == "Bread"]
    assert sim.server.contents_of(chest)


@simulated(world="empty")
async def test_keep_up_to_counts_what_is_carried_and_what_is_being_taken(sim, tmp_path):
    stacks = [entity(guid, name="Arrow", stack_size=20) for guid in range(5)]
    async with sim.connect() as bot:
        owned = sum(each.stack_size for each in bot.carried("Arrow"))
        profile = load(tmp_path, text_of(("Arrows", (KEEP_UP_TO, owned + 40), named("Arrow"))))
        assert await profile.choose(stacks, bot) == stacks[:2]


@simulated(world="empty")
async def test_an_item_that_cannot_be_appraised_is_tried_again_and_then_left(
    sim, tmp_path, caplog, monkeypatch
):
    profile = load(tmp_path, text_of(("Heavy", NO_LOOT, (3, 1000, BURDEN)), ("Rest", KEEP)))
    async with sim.connect() as bot:
        sword, times = bot.carried("Training Sword")[0], []
        failed = attrs.evolve(await bot.appraise(bot.player), success=False)

        async def fail(item):
            times.append(bot.now)
            return failed

        monkeypatch.setattr(bot, "appraise", fail)
        assert await profile.choose([sword], bot) == []
    assert len(times) == APPRAISAL_TRIES
    assert times[1] - times[0] > 5
    assert "'Training Sword' is left, since it could not be appraised" in caplog.messages


@simulated(world="empty")
async def test_the_character_counts_and_what_needs_the_dats_is_a_doubt(sim, tmp_path):
    async with sim.connect() as bot:
        level, free = bot.character.level, 102 - len(bot.contents(bot.player))
        text = text_of(
            ("Skilled", KEEP, (1000, 1, 34)),
            ("Roomy", KEEP, (1001, free + 5)),
            ("Mine", NO_LOOT, (1002, level), (1003, level), (1001, free)),
        )
        verdict = load(tmp_path, text).explain(entity(name="Rock"), bot)
    assert verdict.rule.name == "Mine"
    assert "skills need the DAT files" in verdict.doubts[0]
