from portalspace import Chat, DamageTaken
from portalspace.viewer.chat_log import line_of


def test_a_harmless_blow_is_still_a_blow_and_not_speech():
    blow = line_of(DamageTaken("Rat", 0, "pierce", False), player=1, foe=2)
    speech = line_of(Chat("Squeak", "Rat", 2), player=1, foe=2)
    assert (blow.about, blow.damage) == (1, 0)
    assert (speech.about, speech.damage) == (2, None)
