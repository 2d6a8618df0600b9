from portalspace.net import messages as m


def answer(question, accepted):
    return m.ConfirmationResponse(question.confirmation_type, question.context, accepted)


def test_the_ferryman_waits_for_a_yes(sandbox, alice):
    ferryman = sandbox.spawn("Ferryman")
    for accepted in (False, True):
        question = alice.do(m.UseItem(ferryman), wait=1).one(m.ConfirmationRequest)
        assert bool(alice.do(answer(question, accepted)).of(m.PlayerTeleport)) == accepted
