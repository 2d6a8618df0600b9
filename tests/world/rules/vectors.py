"""The synthetic tables, and what ACE made of them."""

from functools import cache

from portalspace.world.dat.container import Container, DatKind
from portalspace.world.dat.tables import read_tables
from tests.conformance import ROOT, load

EXPECTED = load("tables/expected.json")


@cache
def tables():
    data = (ROOT / "tables/client_portal.dat").read_bytes()
    return read_tables(Container(data, "client_portal.dat", DatKind.PORTAL))


def rows(section):
    assert EXPECTED[section], f"no rows of {section}"
    return EXPECTED[section]
