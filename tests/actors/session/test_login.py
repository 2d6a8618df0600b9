"""Choosing, creating and leaving, against a sandbox that behaves as ACE does."""

import pytest
import trio

import portalspace
from portalspace.actors.session.refusals import error_for
from portalspace.net import messages as m
from portalspace.net.names import CreationResult
from portalspace.sandbox.login.accounts import Accounts
from portalspace.testing import simulated


@pytest.mark.parametrize("account", ["rené", "玩家"])
@simulated(world="empty")
async def test_an_account_name_outside_ascii_is_refused_before_anything_is_sent(sim, account):
    with pytest.raises(portalspace.CredentialError, match=r"account name .* is not ASCII"):
        async with sim.connect(account):
            pass
    assert sim.server.sessions == 0


@simulated(world="empty", log_off_time=0)
async def test_an_index_names_the_same_character_whoever_played_last(sim):
    sim.server.add_account("family", "practice", ["Annika", "Bertil"])
    for _ in range(2):
        async with sim.connect("family", character=1) as bot:
            assert bot.player.name == "Bertil"
        await trio.sleep(10)


@pytest.mark.parametrize(
    ("seconds", "words"), [(0, "permanently"), (2**32 - 5, "permanently"), (45, "for 45 s more")]
)
def test_a_ban_without_an_end_is_no_countdown(seconds, words):
    assert str(error_for(m.AccountBanned(seconds), in_world=False)).endswith(f"banned {words}")


@simulated(world="empty")
async def test_after_a_fight_with_a_player_the_block_ends_only_once_the_character_has_left(sim):
    async with sim.connect():
        sim.server.note_player_fight("Alice")
        began = trio.current_time()
    assert sim.server.players == []
    assert 20 <= trio.current_time() - began < 30


@simulated(harsh=True, log_off_time=0)
async def test_a_new_character_can_fight_and_heal(sim):
    async with sim.connect(create="Novice") as bot:
        await bot.equip(bot.carried("Training Sword")[0])
        assert (await bot.kill(bot.nearest(kind="monster"))).killed
        assert bot.carried("Healing Kit")
        await bot.equip(bot.carried("Training Wand")[0])
        await bot.cast(6)  # Heal Self I


@simulated(world="empty", log_off_time=0)
async def test_where_skills_cost_more_the_free_ones_are_asked_for(sim, monkeypatch, caplog):
    def costly(self, account, form, **options):
        free = form.skills == m.STARTING_SKILLS
        return usual(self, account, form, **options) if free else CreationResult.CORRUPT

    usual = Accounts.create
    monkeypatch.setattr(Accounts, "create", costly)
    async with sim.connect(create="Novice") as bot:
        assert bot.player.name == "Novice"
    assert "only the free ones are trained" in caplog.text
