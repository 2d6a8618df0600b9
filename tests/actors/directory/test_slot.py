import pytest

from portalspace.actors.directory.slot import BodyKind, BodySlot, SlotConflict


def test_every_write_and_nothing_else_moves_the_epoch():
    slot = BodySlot()
    slot.retire()
    slot.create_if_absent(1)
    slot.create_if_absent(2)
    slot.discard(2)
    assert (slot.body, slot.kind, slot.epoch) == (1, BodyKind.STATIC, 1)
    slot.discard(1)
    assert (slot.body, slot.kind, slot.epoch) == (None, None, 2)


def test_a_projectile_borrows_the_body_that_is_there():
    slot = BodySlot()
    with pytest.raises(SlotConflict, match="no body to borrow"):
        slot.bind_projectile()
    slot.bind_remote(7)
    slot.live = True
    slot.bind_projectile()
    assert (slot.body, slot.kind, slot.live, slot.epoch) == (7, BodyKind.PROJECTILE, True, 2)


@pytest.mark.parametrize(
    "write",
    [lambda s: s.create_if_absent(2), lambda s: s.bind_remote(2), BodySlot.bind_projectile],
)
@pytest.mark.parametrize("committed", [False, True])
def test_only_a_publication_writes_the_players_slot(write, committed):
    slot = BodySlot(reserved=True)
    if committed:
        slot.commit(1)
    before = slot.body, slot.epoch
    with pytest.raises(SlotConflict, match="local player's publication"):
        write(slot)
    assert (slot.body, slot.epoch) == before


@pytest.mark.parametrize("write", [BodySlot.commit, BodySlot.bind_remote])
def test_a_body_is_never_overwritten(write):
    slot = BodySlot()
    slot.bind_remote(1)
    with pytest.raises(SlotConflict, match="remote body in the slot"):
        write(slot, 2)
    assert slot.body == 1
