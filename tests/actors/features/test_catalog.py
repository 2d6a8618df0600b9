from portalspace import MessageReceived
from portalspace.net import messages as m
from tests.actors.character.support import APPLE, Play
from tools.messages import readers


def test_every_message_that_has_a_codec_has_a_reader():
    unread = [kind.__name__ for kind, names in readers().items() if not names]
    assert unread == [], "give each a reader, if only the one in features/uninterpreted.py"


def test_a_message_that_no_feature_interprets_reaches_the_hosts():
    failure = m.TradeFailure(APPLE, 7)
    assert Play().news(failure) == [MessageReceived(failure)]
