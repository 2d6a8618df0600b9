import random

import pytest
import trio
import trio._core._run

import portalspace
from portalspace.runtime import Trace
from portalspace.testing import run_bot, simulated
from tests.runtime.support import Note, Puppet
from tests.shell import words_of


def digests(seeds):
    found = []

    @simulated(seeds, loss=0.1)
    async def chatter(sim):
        async def speak(account):
            async with sim.connect(account) as client:
                await trio.sleep(random.random())
                await client.say("hello", timeout=60)

        sim.runtime.dispatcher.observers += (trace := Trace(),)
        async with trio.open_nursery() as nursery:
            for account in ("alice", "bob"):
                nursery.start_soon(speak, account)
        found.append(trace.digest)

    chatter()
    return found


def test_one_seed_gives_one_run_and_leaves_no_switch_on():
    state, switch = random.getstate(), trio._core._run._ALLOW_DETERMINISTIC_SCHEDULING
    first, other, again = digests([1, 2, 1])
    assert first == again != other
    assert (random.getstate(), trio._core._run._ALLOW_DETERMINISTIC_SCHEDULING) == (state, switch)


def test_a_failure_names_its_seed_and_how_to_repeat_it(monkeypatch):
    runs = []

    async def bot(client):
        runs.append(client)
        await client.say("about to fail")
        assert len(runs) < 3

    with pytest.raises(AssertionError) as caught:
        run_bot(bot, seeds=10, world="empty")
    [report] = caught.value.__notes__
    assert "set PORTALSPACE_SEED=2 and run: pytest" in report
    assert "test_a_failure_names_its_seed" in report
    assert "Transmit(Talk) [generation=1]" in report
    assert "alice: Chat(text='about to fail'" in report.splitlines()[-1]

    monkeypatch.setenv("PORTALSPACE_SEED", "7")
    with pytest.raises(AssertionError) as caught:
        run_bot(bot, seeds=10, world="empty")
    assert caught.value.__notes__[0].startswith("Failed on seed 7.")


@pytest.mark.parametrize(
    ("deadline", "verdict"), [(0.5, "passes"), (0, "also fails, with TooSlowError")]
)
def test_a_failure_says_whether_the_links_faults_are_to_blame(deadline, verdict):
    async def bot(client):
        with trio.fail_after(deadline):
            await client.say("hello")

    with pytest.raises(trio.TooSlowError) as caught:
        run_bot(bot, world="empty", delay=0.4)
    assert caught.value.__notes__[-1].strip() == f"Without delay, this seed {verdict}."


def test_an_actors_failure_fails_the_test_with_a_diagram():
    @simulated(world="empty")
    async def survives(sim):
        async with sim.connect() as client:
            sim.runtime.dispatcher.tell(client.crew.movement, "nonsense")
            await trio.sleep(60)

    with pytest.raises(TypeError, match="no handler for str") as caught:
        survives()
    assert "no actor fails" in caught.value.__notes__[0]
    assert " str\n\nThe last events" in caught.value.__notes__[0]


def test_a_test_that_hangs_fails_at_the_limit():
    @simulated(world="empty", limit=30)
    async def hangs(sim):
        async with sim.connect() as client:
            await client.wait_for(portalspace.Tell)

    with pytest.raises(AssertionError, match="still running after 30 s"):
        hangs()


def test_an_endless_bot_is_stopped_after_its_seconds():
    echoes = []

    async def bot(client):
        async for echo in client.events(portalspace.Echo):
            echoes.append(echo)

    run_bot(bot, seconds=3600, world="empty")
    assert 355 <= len(echoes) <= 361


@pytest.mark.parametrize("name", ["Bob"])
@simulated(world="empty")
async def test_fixtures_and_parameters_reach_the_test(name, sim, tmp_path):
    async with sim.connect(create=name, record=tmp_path / "a.pcap") as client:
        assert client.player.name == name


def test_misuse_of_the_decorator_is_explained():
    with pytest.raises(TypeError, match="parentheses"):
        simulated(digests)
    with pytest.raises(TypeError, match="parameter named sim"):
        simulated()(digests)
    with pytest.raises(ValueError, match="at least one seed"):
        simulated(0)


async def hurried(client):
    await client.sleep(3)
    await client.say("hello", timeout=0.3)


def test_a_failure_is_shrunk_to_the_fault_that_matters_and_saved(monkeypatch):
    link = {"world": "empty", "loss": 0.2, "duplication": 0.1}
    with pytest.raises(portalspace.ActionTimedOut) as caught:
        run_bot(hurried, seeds=20, **link)
    _, needs, fault, command, *drawing = caught.value.__notes__[0].splitlines()
    assert needs.endswith("faults and overtakings, it needs 1:")
    assert fault.startswith("  lost: the datagram")
    assert any(f"FAULT {fault.strip()}" in line for line in drawing)

    monkeypatch.setenv("PORTALSPACE_REPLAY", words_of(command)[-1])
    with pytest.raises(portalspace.ActionTimedOut) as again:
        run_bot(hurried, **link)
    assert again.value.__notes__[0].splitlines() == drawing[1:]


def test_a_failure_is_shrunk_to_the_overtaking_that_matters():
    @simulated(seeds=20, world="empty")
    async def first_come_first_served(sim):
        async with sim.connect():
            tell, listeners = sim.runtime.dispatcher.tell, [Puppet(), Puppet()]
            order = listeners[0].seen = listeners[1].seen
            for name, listener in zip(("early", "late"), listeners, strict=True):
                tell(sim.runtime.dispatcher.spawn(listener, name), Note(name))
            await trio.sleep(1)
            assert order == ["early", "late"]

    with pytest.raises(AssertionError) as caught:
        first_come_first_served()
    needs, overtaking = caught.value.__notes__[0].splitlines()[1:3]
    assert needs.endswith("it needs 1:")
    assert overtaking.startswith("  Note from outside to late (number 1) overtakes")
