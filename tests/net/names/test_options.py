from portalspace.net.names import DEFAULT_OPTIONS1, DEFAULT_OPTIONS2, CharacterOption


def test_each_option_has_one_bit_of_its_own():
    assert all(option.mask.bit_count() == 1 for option in CharacterOption)
    assert len({(option.word, option.mask) for option in CharacterOption}) == len(CharacterOption)


def test_an_option_is_read_from_its_own_word():
    gifts = CharacterOption.LET_OTHER_PLAYERS_GIVE_YOU_ITEMS
    general = CharacterOption.LISTEN_TO_GENERAL_CHAT
    assert (CharacterOption(6), CharacterOption(0x23)) == (gifts, general)
    assert gifts.is_set(DEFAULT_OPTIONS1, 0)
    assert general.is_set(0, DEFAULT_OPTIONS2)
    assert not general.is_set(0xFFFF_FFFF, 0)
