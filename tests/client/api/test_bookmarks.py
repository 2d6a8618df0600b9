"""What `wait_for` looks back over, and what it says when that is not enough."""

import contextlib

import pytest
import trio

from portalspace import ActionTimedOut, Chat, FellBehind, Notice, Tell
from portalspace.hosting import history
from portalspace.testing import simulated

in_an_empty_world = simulated(world="empty", log_off_time=0)


async def told(sim, *texts):
    for text in texts:
        sim.server.tell("Alice", text)
    await trio.sleep(1)


@pytest.mark.parametrize("kind", [Tell, Chat, (Tell, Notice)])
@pytest.mark.parametrize("busy", [0, 200])
@in_an_empty_world
async def test_a_loop_answers_every_tell_however_long_an_answer_takes(sim, kind, busy):
    async with sim.connect() as bot:
        await bot.say("open")
        await told(sim, "one", "two", "three")
        heard = []
        for _ in range(3):
            tell = await bot.wait_for(kind, lambda line: isinstance(line, Tell), timeout=5)
            heard.append(tell.text)
            await bot.say("coming")
            await bot.sleep(busy)
        assert heard == ["one", "two", "three"]


@in_an_empty_world
async def test_a_wait_inside_the_loop_takes_its_own_answer_and_no_other_tell(sim):
    async with sim.connect() as bot:
        await told(sim, "buff", "yes", "heal")
        heard = []
        with contextlib.suppress(ActionTimedOut):
            while True:
                heard.append((await bot.wait_for(Tell, timeout=5)).text)
                if heard == ["buff"]:
                    await bot.say("sure?")
                    await told(sim, "yes please")
                    answer = await bot.wait_for(Tell, lambda tell: "yes" in tell.text)
                    assert answer.text == "yes please"
        assert heard == ["buff", "yes", "heal"]


@in_an_empty_world
async def test_a_tell_between_two_rounds_of_a_polling_loop_is_found(sim):
    async with sim.connect() as bot:
        with pytest.raises(ActionTimedOut):
            await bot.wait_for(Tell, timeout=0)
        await told(sim, "between")
        await bot.say("still here")
        assert (await bot.wait_for(Tell, timeout=0)).text == "between"


@in_an_empty_world
async def test_a_flood_raises_fell_behind_once_and_spares_tells(sim, monkeypatch):
    monkeypatch.setattr(history, "HISTORY_LIMIT", 20)
    async with sim.connect() as bot:
        await bot.say("ready")
        sim.server.tell("Alice", "important")
        for number in range(30):
            sim.server.say("Alice", str(number))
        await bot.sleep(1)
        with pytest.raises(FellBehind):
            await bot.wait_for(Chat)
        assert (await bot.wait_for(Chat)).text == "important"
        assert int((await bot.wait_for(Chat)).text) >= 10


@in_an_empty_world
async def test_an_event_too_old_to_be_kept_is_no_timeout(sim):
    async with sim.connect() as bot:
        await bot.say("long ago")
        await bot.sleep(70)
        with pytest.raises(FellBehind):
            await bot.wait_for(Chat, timeout=1)
        with pytest.raises(ActionTimedOut):
            await bot.wait_for(Chat, timeout=1)


@in_an_empty_world
async def test_a_supervised_bot_first_gets_the_tells_that_nobody_has_read(sim):
    async with sim.connect() as bot:
        first_run = bot.events(Tell)
        await told(sim, "answered", "early")
        first_run.poll()
        bot._bookmarks.offer_unread()
        assert [tell.text for tell in iter(bot.events(Chat).poll, None)] == ["early"]
        assert bot.events(Tell).poll() is None


@in_an_empty_world
async def test_an_async_condition_is_refused(sim):
    async def never(*_):
        return False

    async with sim.connect() as bot:
        await told(sim, "hello")
        for condition in never, lambda *_: never():
            with pytest.raises(TypeError, match="plain function"):
                await bot.wait_for(Tell, condition)
            with pytest.raises(TypeError, match="plain function"):
                await bot.wait_until(condition)


@in_an_empty_world
async def test_every_event_has_its_time_and_a_rising_number(sim):
    client = sim.launch()
    stream = client.events()
    await client.ready()
    await client.reconnect()
    sent = client.now
    await told(sim, "hello")
    events = list(iter(stream.poll, None))
    numbers, times = [each.sequence for each in events], [each.time for each in events]
    assert numbers == sorted(set(numbers))
    assert times == sorted(times)
    tell = next(each for each in events if isinstance(each, Tell))
    assert sent <= tell.time < sent + 0.1
    assert tell.to_dict()["sequence"] == tell.sequence
