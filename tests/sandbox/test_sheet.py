import pytest

from portalspace.net import messages as m
from portalspace.net.names import Attribute, Skill, Vital
from tests.sandbox.support import Stage

UNSPENT, CREDITS, LINE = m.PrivateUpdatePropertyInt64, m.PrivateUpdatePropertyInt, m.SystemChat


@pytest.mark.parametrize(
    ("asked", "answers"),
    [
        (m.RaiseAttribute(Attribute.FOCUS, 109), [UNSPENT, m.PrivateUpdateAttribute]),
        (
            m.RaiseAttribute(Attribute.ENDURANCE, 110),
            [UNSPENT, m.PrivateUpdateAttribute, LINE, m.PrivateUpdateVital],
        ),
        (m.RaiseVital(Vital.MAX_MANA, 66), [UNSPENT, m.PrivateUpdateVital, LINE]),
        (m.RaiseSkill(Skill.RUN, 1), [UNSPENT, m.PrivateUpdateSkill]),
        (m.TrainSkill(Skill.COOKING, 4), [m.PrivateUpdateSkill, CREDITS, LINE]),
        (m.RaiseVital(Vital.MAX_MANA, 1001), [LINE]),
        (m.TrainSkill(Skill.RUN, 0), [LINE]),
        (m.RaiseAttribute(Attribute.FOCUS, 1001), []),
        (m.RaiseAttribute(7, 1), []),
        (m.RaiseVital(Vital.MANA, 1), []),
        (m.RaiseSkill(Skill.COOKING, 1), []),
        (m.RaiseSkill(999, 1), []),
        (m.TrainSkill(Skill.COOKING, 3), []),
        (m.TrainSkill(Skill.LOCKPICK, 6), []),
    ],
    ids=repr,
)
def test_spending_is_answered_in_aces_order_or_not_at_all(asked, answers):
    stage = Stage(world="empty")
    alice = stage.connect("alice")
    alice.enter()
    stage.sandbox.award("Alice", 1000, skill_credits=5)
    alice.news(0.1)
    assert [type(each) for each in alice.do(asked) if not isinstance(each, m.Sound)] == answers


@pytest.mark.parametrize(
    ("flaw", "results"),
    [({}, [1]), ({"name": "Admin"}, [4]), ({"focus": 56}, [5]), ({"heritage": 40}, [])],
)
def test_under_harsh_rules_a_new_character_is_held_to_the_tables(flaw, results):
    carol = Stage(harsh=True, starter_character=False).connect("carol")
    heard = carol.do(m.CharacterCreate(**{"account": "carol", "name": "Carol"} | flaw))
    assert [each.result for each in heard.of(m.CharacterCreateResponse)] == results
