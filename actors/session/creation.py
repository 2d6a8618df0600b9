"""The character that `create=` makes: one that can fight, shoot and heal.

ACE gives starting gear and spells for each trained skill. These skills bring a melee weapon, a bow
with arrows, a healing kit, and a wand with the first life spells and their components.
"""

from portalspace.net import messages as m
from portalspace.net.names import CreationResult, Skill

BUILD_REFUSED = CreationResult.CORRUPT
"""ACE's answer when the attributes or skills cost more credits than there are."""

_TRAINED, _SPECIALIZED = 2, 3

# At the game's own prices, in this order, 12 + 10 + 6 + 6 + 12 + 6 spends all 52 credits.
_SKILLS = {
    Skill.HEAVY_WEAPONS: _SPECIALIZED,
    Skill.MELEE_DEFENSE: _TRAINED,
    Skill.MISSILE_WEAPONS: _TRAINED,
    Skill.HEALING: _TRAINED,
    Skill.LIFE_MAGIC: _TRAINED,
    Skill.MANA_CONVERSION: _TRAINED,
}


def request(account: str, name: str, *, trained: bool) -> m.CharacterCreate:
    """Without `trained` it asks for the free skills alone, which suits a server with any prices."""
    chosen: dict[int, int] = {int(skill): _SKILLS[skill] for skill in _SKILLS if trained}
    return m.CharacterCreate(
        account=account,
        name=name,
        strength=65,
        endurance=55,
        coordination=70,
        quickness=40,
        focus=50,
        willpower=50,
        skills=tuple(chosen.get(skill, usual) for skill, usual in enumerate(m.STARTING_SKILLS)),
    )
