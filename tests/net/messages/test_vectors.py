import pytest

from portalspace.net import messages
from portalspace.net.messages.codec.kinds import Packed
from portalspace.net.messages.codec.text import Text
from tests.conformance import load
from tests.net.messages.support import DECODERS, assert_fields, plain

pytestmark = pytest.mark.conformance

AREAS = ["chat", "client_actions", "events", "login", "objects", "properties"]
AREAS += ["update_motion", "update_position"]

# Fields that the vectors leave out, or give only as bits of a flag word.
UNLISTED = {"deleted", "grounded", "result", "envelope", "standing_long_jump", "sticky"}


def vectors(area):
    found = load(f"messages/{area}.json")["vectors"]
    assert found
    return found


@pytest.mark.parametrize("area", AREAS)
def test_a_vector_decodes_to_its_fields_and_encodes_to_its_bytes(area):
    for vector in vectors(area):
        name, data = vector["name"], bytes.fromhex(vector["hex"])
        message = DECODERS[vector["direction"]](data)
        fields = plain(message)

        assert message.label == "/".join(filter(None, [vector["opcode"], vector.get("subtype")]))
        assert_fields(fields, vector["fields"], name)
        assert fields.keys() - vector["fields"].keys() <= UNLISTED, name
        assert messages.encode(message) == data, name


def test_the_servers_echo_of_a_move_encodes_to_its_bytes():
    echoes = [bytes.fromhex(v["echo_hex"]) for v in vectors("client_actions") if "echo_hex" in v]
    assert echoes
    for echo in echoes:
        message = messages.decode_server(echo)
        assert isinstance(message, messages.UpdateMotion)
        assert messages.encode(message) == echo


def test_strings_and_packed_numbers_match_their_vectors():
    for vector in vectors("primitives"):
        data, fields = bytes.fromhex(vector["hex"]), vector["fields"]
        kind = Text() if isinstance(fields["value"], str) else Packed(fields.get("type", 0))
        out = bytearray()
        kind.write(out, fields["value"])

        assert kind.read(data, 0) == (fields["value"], len(data)), vector["name"]
        assert out == data, vector["name"]
