import pytest

from portalspace.world.dat.building import Plan, chamber, rectangle
from portalspace.world.dat.container import DatKind
from portalspace.world.dat.cursor import Cursor, Pen
from portalspace.world.dat.kinds import kind_of
from portalspace.world.dat.writing import write_dat
from tests.world.dat import samples


@pytest.mark.parametrize("file", samples.RECORDS, ids=lambda file: file.name)
def test_every_kind_of_record_is_read_as_it_was_written(file):
    records = samples.RECORDS[file]
    dat = samples.container(records, file)
    assert {key: dat.parse(key, kind_of(file, key).parse) for key in records} == records


@pytest.mark.parametrize(("count", "size"), [(0x7F, 1), (0x80, 2), (0x3FFF, 2), (0x12345, 4)])
def test_packed_counts(count, size):
    pen = Pen()
    pen.packed_count(count)
    assert (Cursor(bytes(pen.data)).packed_count(), len(pen.data)) == (count, size)


def test_an_id_of_no_known_kind_is_refused():
    with pytest.raises(ValueError, match="0x06000001"):
        write_dat(DatKind.PORTAL, {0x06000001: object()})


def test_a_plan_joins_rooms_and_leads_the_rest_outdoors():
    hall, back_room = samples.CELL[samples.HALL], samples.CELL[samples.BACK_ROOM]
    assert hall.portals == ((3, 0, 0xFFFF, 0xFFFF), (1, 1, 0x101, 0))
    assert back_room.portals == ((3, 0, 0x100, 1),)
    assert samples.CELL[samples.INFO].buildings[0].entrances == ((1, 0x100, 0, (0x100, 0x101)),)


def test_a_plan_refuses_openings_that_make_no_sense():
    plan, door = Plan(1), rectangle((1, 0, 0), (2, 0, 2))
    with pytest.raises(ValueError, match="not on the outside"):
        plan.add_room(chamber((0, -1, 0), (4, 4, 3)), [door])
    plan.add_room(chamber((0, 0, 0), (4, 4, 3), [door]), [door])
    with pytest.raises(ValueError, match="leads nowhere"):
        plan.records(samples.ENVIRONMENT)
