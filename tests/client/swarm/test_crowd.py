import gc

import pytest
import trio

from portalspace import ConfigError, CredentialError, Entity
from portalspace.swarm.accounts import Accounts
from portalspace.swarm.behaviours import LEG, RANGE, find_behaviour
from portalspace.swarm.measurements import MOST_ERRORS, ClientCounts, Measurements
from portalspace.testing import simulated
from tests.client.swarm.support import ramped, report_of


@simulated(world="empty", starter_character=False, delay=0.05)
async def test_a_crowd_enters_at_its_pace_and_is_timed_from_login_to_log_off(sim):
    sim.server.add_account("swarm2", "practice", ["Veteran"])
    began = trio.current_time()
    async with ramped(sim, clients=3, ramp=0.5) as crowd:
        assert 4 < trio.current_time() - began < 6
        made = Accounts("swarm{n}").character
        assert [each.player.name for each in crowd.clients] == [made(1), "Veteran", made(3)]
    await crowd.log_off()
    assert not sim.server.players
    spreads = crowd.measurements.latencies.percentiles()
    counts = {name: spread.count for name, spread in spreads.items()}
    assert 15 <= counts.pop("echo") <= 20
    assert counts == {
        "ramp_wait": 3,
        "login": 3,
        "create_character": 2,
        "enter_world": 3,
        "log_off": 3,
    }
    assert 100 <= spreads["echo"].p50 <= 150
    assert 6100 <= spreads["log_off"].p50 <= 6200
    assert crowd.measurements.counts == ClientCounts(started=3, entered=3, in_world=3)


@simulated(world="empty", password_check_time=1.0)
async def test_the_ramp_waits_for_a_slow_server(sim):
    began = trio.current_time()
    async with ramped(sim, clients=6, ramp=1000, in_flight=2) as crowd:
        assert 3 < trio.current_time() - began < 5
        assert crowd.measurements.counts.in_world == 6
        assert crowd.measurements.latencies.percentiles()["ramp_wait"].max > 2000


@simulated(world="empty", max_sessions=2)
async def test_a_full_server_ends_the_ramp(sim):
    async with ramped(sim, clients=500, ramp=1, in_flight=3) as crowd:
        assert crowd.measurements.counts == ClientCounts(
            started=5, entered=2, in_world=2, failed=498
        )
        assert crowd.measurements.errors.total() == 498


@simulated(world="empty")
async def test_one_bad_account_does_not_end_the_ramp(sim):
    sim.server.add_account("swarm1", "another")
    async with ramped(sim, clients=4, in_flight=2) as crowd:
        assert crowd.measurements.counts == ClientCounts(started=4, entered=3, in_world=3, failed=1)
        assert isinstance(crowd.login_error, CredentialError)


@simulated(world="empty", log_off_time=0)
async def test_a_drop_is_counted_and_the_behaviour_begins_again(sim):
    beginnings = []

    async def chatter(bot):
        beginnings.append(bot.account)
        while True:
            await bot.say("Hello")
            await bot.sleep(1)

    async with ramped(sim, chatter, clients=2) as crowd:
        for _ in range(2):
            sim.server.kick("Swarm1")
            await trio.sleep(20)
        await crowd.clients[1].reconnect()
        await trio.sleep(1)
        assert crowd.measurements.counts == ClientCounts(
            started=2, entered=2, in_world=2, dropped=1, drops=2
        )
    assert beginnings.count("swarm1") == 3
    assert crowd.measurements.failed_actions["say"] >= 2


@simulated(world="empty")
async def test_a_crash_ends_one_behaviour_and_says_where(sim):
    async def faulty(bot):
        await bot.say(str(1 / (bot.account == "swarm1")))

    async with ramped(sim, faulty, clients=3) as crowd:
        await trio.sleep(5)
    assert (crowd.measurements.counts.crashed, crowd.measurements.counts.in_world) == (2, 3)
    assert crowd.measurements.latencies.percentiles()["say"].count == 1
    line = faulty.__code__.co_firstlineno + 1
    assert crowd.measurements.errors == {
        f"behaviour, at test_crowd.py:{line}: ZeroDivisionError: division by zero": 2
    }


@simulated(world="spread")
async def test_wanderers_walk_chat_and_use_things_near_home(sim):
    async with ramped(sim, find_behaviour("wander", seed=1), clients=2) as crowd:
        homes = [each.player.position for each in crowd.clients]
        await trio.sleep(100)
        for client, home in zip(crowd.clients, homes, strict=True):
            assert 0 < home.horizontal_distance_to(client.player.position) < RANGE + 1
    assert {
        "move_to",
        "say",
        "appraise",
        "use",
    } <= crowd.measurements.latencies.percentiles().keys()
    assert not crowd.measurements.errors


@simulated(world="empty")
async def test_log_offs_that_a_dead_server_leaves_unanswered_are_counted(sim):
    async with ramped(sim, clients=2) as crowd:
        sim.server.restart()
    await crowd.log_off()
    assert crowd.measurements.counts.unanswered_log_offs == 2


@simulated(world="empty", loss=0.1)
async def test_a_crowd_on_a_lossy_link_survives_restarts_and_keeps_nothing_of_them(sim):
    def entities_alive():
        gc.collect()
        return sum(type(each) is Entity for each in gc.get_objects())

    async with ramped(sim, clients=5) as crowd:
        await trio.sleep(90)
        before = entities_alive(), len(sim.runtime.dispatcher.addresses)
        for _ in range(2):
            sim.server.restart()
            await trio.sleep(180)
        assert crowd.measurements.counts == ClientCounts(
            started=5, entered=5, in_world=5, dropped=5, drops=10
        )
        assert len(sim.server.players) == 5
        assert entities_alive() <= before[0]
        assert len(sim.runtime.dispatcher.addresses) == before[1]


@simulated(world="empty", starter_character=False)
async def test_a_crowd_comes_back_to_a_server_that_has_lost_its_characters(sim):
    async with ramped(sim, clients=2) as crowd:
        before = [client.player for client in crowd.clients]
        sim.server.restart()
        sim.server._accounts.by_name.clear()
        for player in before:
            realm = sim.server._realm
            realm.characters[f"once {player.guid}"] = realm.characters.pop(player.name.lower())
        await trio.sleep(60)
        for client, old in zip(crowd.clients, before, strict=True):
            assert client.player.name == old.name
            assert client.player.guid != old.guid


@simulated(world="spread")
async def test_neighbours_keep_one_copy_of_what_they_both_see(sim):
    async with ramped(sim, clients=2) as crowd:
        await trio.sleep(1)
        mine, theirs = (client.find("Lantern") for client in crowd.clients)
    assert len({id(lantern.description) for lantern in mine + theirs}) == 1
    assert len({id(lantern.position) for lantern in mine + theirs}) == len(mine) == 8


def test_the_kinds_of_error_that_are_kept_are_bounded():
    measurements = Measurements()
    for number in range(MOST_ERRORS + 10):
        measurements.note("say", ValueError(number), "swarm1")
    assert (len(measurements.errors), measurements.errors["others"]) == (MOST_ERRORS + 1, 10)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("wonder", "idle, wander, hunt, travel or"),
        ("{}:plain", "async def"),
        ("{}:greedy", "one argument"),
    ],
)
def test_a_behaviour_that_cannot_run_is_refused(tmp_path, monkeypatch, name, cause):
    monkeypatch.syspath_prepend(tmp_path)
    file = tmp_path / "mine.py"
    file.write_text("def plain(bot): ...\nasync def greedy(bot, more): ...\n")
    with pytest.raises(ConfigError, match=cause):
        find_behaviour(name.format(file), seed=0)


@simulated(world="spread")
async def test_hunters_kill_and_loot(sim):
    async with ramped(sim, find_behaviour("hunt", seed=1), clients=2) as crowd:
        purses = [each.character.pyreals for each in crowd.clients]
        await trio.sleep(60)
        assert all(
            each.character.pyreals > old for each, old in zip(crowd.clients, purses, strict=True)
        )
    report = report_of(crowd)
    assert report.latency_ms["kill"].count >= 4
    assert report.passed


@simulated(world="spread")
async def test_a_traveller_crosses_landblocks_and_recalls(sim):
    async with ramped(sim, find_behaviour("travel", seed=1), clients=1) as crowd:
        [client], track = crowd.clients, []
        while "recall" not in crowd.measurements.latencies.percentiles():
            track.append(sim.server.position_of(client.player.name))
            await trio.sleep(5)
    assert max(map(track[0].distance_to, track)) > 2 * LEG
    assert len({each.landblock for each in track}) >= 4
    assert not crowd.measurements.errors


async def tell_nobody(bot):
    await bot.tell("Nobody", "hello")


async def wait_in_vain(bot):
    await bot.wait_until(lambda: False, timeout=1)


@pytest.mark.parametrize(
    ("behaviour", "name"), [(tell_nobody, "tell"), (wait_in_vain, "behaviour")]
)
@simulated(world="empty")
async def test_a_swarm_whose_every_action_fails_does_not_pass(sim, behaviour, name):
    async with ramped(sim, behaviour, clients=1) as crowd:
        await trio.sleep(5)
    report = report_of(crowd)
    assert (list(report.failed_actions), report.failed_actions_percent) == ([name], 100)
    assert not report.passed
