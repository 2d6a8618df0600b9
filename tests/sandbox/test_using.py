from portalspace.net import messages as m
from portalspace.sandbox import spot
from tests.sandbox.support import answer


def test_the_ferryman_waits_for_a_yes(sandbox, alice):
    ferryman = sandbox.spawn("Ferryman")
    for accepted in (False, True):
        question = alice.do(m.UseItem(ferryman), wait=1).one(m.ConfirmationRequest)
        assert bool(alice.do(answer(question, accepted)).of(m.PlayerTeleport)) == accepted


def test_a_failed_heal_or_lockpick_costs_a_use_and_ends_cleanly(sandbox, alice):
    box, pick = sandbox.spawn("Strongbox", spot(0, 1)), sandbox.give("Alice", "Lockpick")
    sandbox.hurt("Alice", 50)
    for tool, target, line in (
        (alice.item("Healing Kit").guid, alice.guid, "You fail to heal yourself."),
        (pick, box, "You have failed to pick the lock."),
    ):
        sandbox.fail_next_check("Alice")
        heard = alice.do(m.UseWithTarget(tool, target), wait=1.5)
        assert heard.one(m.SystemChat).text.startswith(line)
        assert heard.one(m.PublicUpdatePropertyInt, guid=tool).value == 19
        assert heard.one(m.UseDone).error == 0
    assert sandbox.health_of("Alice") == 48
    assert (
        alice.do(m.UseWithTarget(pick, box), wait=1).one(m.PublicUpdatePropertyBool).value is False
    )
