import pytest
from hypothesis import given
from hypothesis import strategies as st

from portalspace import ConfigError
from portalspace.kit.vtank_lines import SIZE_LIMIT
from tests.client.kit.loot.support import KEEP, SELL, entity, load, named, text_of

WORKMANSHIP = 0x0A00_0009
TEXT = text_of(
    ("Newer", KEEP, (4242, "two", "lines")),
    ("Épées", KEEP, named("^Épée"), (5, 5.5, WORKMANSHIP)),
    ("The rest", SELL),
)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TEXT, "utf-8-sig"),
        (TEXT.replace("\r\n", "\n"), "utf-8"),
        (TEXT.replace("5.5", "5,5"), "utf-8"),
        (TEXT.removesuffix("\r\n"), "utf-8"),
        (TEXT.replace("UTL\r\n1", "UTL \r\n 1") + "\r\n\r\n", "utf-8"),
    ],
)
def test_a_file_means_the_same_however_it_was_saved(tmp_path, text, encoding):
    profile = load(tmp_path, text, encoding)
    actions = [profile.explain(entity(name="Épée", workmanship=n)).action for n in (5.4, 5.5)]
    assert actions == ["sell", "keep"]


DAMAGED = {
    "line 1: this is not a VTank loot profile": "uTank2 NAV 1.2\r\n",
    "line 2: version 2 cannot be read": "UTL\r\n2\r\n",
    "line 10: the file must be saved as UTF-8": TEXT,
    "line 17: a value must be a number, not 'nan'": TEXT.replace("É", "E")
    .replace("é", "e")
    .replace("5.5", "nan"),
    "line 6: the action must be from 0 to 10": text_of(("A", 11)),
    "line 7: the file ends before rule 2": text_of(("A", 1)).replace("1\r\nA", "999999999\r\nA"),
    "line 3: the kind of requirement 77 is unknown": text_of(("A", 1, (77, "x")), version=0),
    "line 7: ranges of workmanship": text_of() + "SalvageCombine\r\n9\r\n1\r\nsome\r\n",
    "larger than 4 MiB": " " * (SIZE_LIMIT + 1),
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_a_damaged_file_gives_its_line(tmp_path, cause):
    with pytest.raises(ConfigError, match=cause):
        load(tmp_path, DAMAGED[cause], "cp1252")


@given(
    st.integers(0, TEXT.count("\n")), st.sampled_from(["", "-1", "9" * 5000, "0;1;14", "(", "1e99"])
)
def test_any_damage_is_a_config_error_or_a_profile_that_judges(tmp_path_factory, index, line):
    lines = TEXT.split("\r\n")
    lines[index] = line
    try:
        outcome = load(tmp_path_factory.getbasetemp(), "\r\n".join(lines)).explain(entity(name="A"))
    except ConfigError as error:
        outcome = str(error).partition("mine.utl")[2]
    assert 0 < len(str(outcome)) < 300
