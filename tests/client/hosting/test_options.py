import socket

import pytest

import portalspace
from portalspace.hosting.dats import open_dats
from portalspace.hosting.options import default_dats
from portalspace.sandbox import GEOMETRY
from tests.client.hosting.test_dats import FILES, fill


@pytest.mark.parametrize("geometry", [None, GEOMETRY])
def test_the_environment_names_the_dats_unless_geometry_is_given(tmp_path, monkeypatch, geometry):
    monkeypatch.setenv("PORTALSPACE_DATS", f' "{fill(tmp_path, FILES)}"\r')
    with portalspace.Runtime("manual") as runtime, socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{server.getsockname()[1]}"
        client = runtime.launch(address, account="a", password="a", geometry=geometry)
        assert client.geometry is (geometry or open_dats(tmp_path).geometry)


def test_a_wrong_folder_in_the_environment_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PORTALSPACE_DATS", str(tmp_path))
    with pytest.raises(portalspace.ConfigError, match=r"PORTALSPACE_DATS: .*is missing"):
        default_dats()
