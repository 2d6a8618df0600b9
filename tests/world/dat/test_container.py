import struct
import zlib

import pytest

from portalspace.world.dat.container import ITERATION_ID, MAX_ENTRY_SIZE, Container, DatKind
from portalspace.world.dat.errors import DatError
from portalspace.world.dat.writing import write_dat
from tests.world.dat.samples import container, pack

COUNT, FLAGS, OFFSET, SIZE = 248, 252, 260, 264


@pytest.mark.parametrize("options", [{}, {"compress": True}])
def test_every_entry_of_a_deep_tree_is_found_and_no_other(options):
    entries = {n: bytes([n]) * (n * 3) for n in range(0, 200, 2)}
    dat = container(entries, fanout=3, **options)
    assert {n: data for n in range(201) if (data := dat.read(n)) is not None} == entries
    assert sorted(dat.ids()) == [*entries, ITERATION_ID]


class Sample:
    """A file whose root node fits one block, so that tests can overwrite its fields."""

    def __init__(self, entry=bytes(5000)):
        self.data = bytearray(write_dat(DatKind.CELL, {7: entry, 8: b""}, block_size=2048))
        self.root = self.open().header.root_offset
        self.first_block = self.open().node(self.root).entries[0].offset

    def open(self):
        return Container(bytes(self.data), "sample.dat", DatKind.CELL)

    def put(self, offset, value):
        struct.pack_into("<I", self.data, offset, value)

    def put_in_root(self, field, value):
        self.put(self.root + 4 + field, value)

    def refuses(self, cause, entry_id=7):
        with pytest.raises(DatError, match=rf"^sample\.dat is damaged.*{cause}"):
            self.open().read(entry_id)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        (COUNT, 62, "claims 62 entries"),
        (COUNT, 4, "out of order"),
        (OFFSET, 2**31, "leaves the file"),
        (SIZE, 9000, "ends early"),
        (SIZE, MAX_ENTRY_SIZE + 1, "limit"),
        (FLAGS, 1, "does not decompress"),
    ],
)
def test_a_damaged_directory(field, value, cause):
    sample = Sample()
    sample.put_in_root(field, value)
    sample.refuses(cause)


def test_a_chain_that_loops():
    sample = Sample()
    sample.put(sample.first_block, sample.first_block)
    sample.refuses("circle")


def test_a_directory_that_loops():
    sample = Sample()
    sample.put_in_root(0, sample.root)
    sample.refuses("levels deep", entry_id=1)
    with pytest.raises(DatError, match="cannot list it"):
        list(sample.open().ids())


@pytest.mark.parametrize(
    ("claimed", "cause"), [(10, "stated 10"), (10**6, "stated"), (MAX_ENTRY_SIZE + 1, "limit")]
)
def test_a_compressed_entry_that_misstates_its_size(claimed, cause):
    sample = Sample(pack("I", claimed) + zlib.compress(bytes(100_000)))
    sample.put_in_root(FLAGS, 1)
    sample.refuses(cause)


def test_an_entry_under_the_wrong_id():
    with pytest.raises(DatError, match="another entry's data"):
        container({7: pack("I", 8)}).parse(7, lambda cursor: None)


def test_a_file_without_an_iteration():
    with pytest.raises(DatError, match="no iteration"):
        container({ITERATION_ID: b""}).iteration()
