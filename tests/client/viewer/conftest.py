import pytest

from tests.client.viewer.support import record_a_walk


@pytest.fixture(scope="session")
def recording(tmp_path_factory):
    return record_a_walk(tmp_path_factory.mktemp("viewer") / "walk.pcap")
