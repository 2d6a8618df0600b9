"""The components that a cast needs and burns, where the rules are harsh."""

from collections import Counter

from portalspace.net.names import ChatType
from portalspace.sandbox.model.tables import TABLES
from portalspace.sandbox.model.things import Player
from portalspace.sandbox.play import belongings
from portalspace.world.rules.components import formula_for
from portalspace.world.rules.spells import SpellRule


def has_all(player: Player, spell: SpellRule) -> bool:
    carried: Counter[int] = Counter()
    for item in player.everything():
        carried[item.template.wcid] += item.amount
    return not TABLES.lacking(_formula(player, spell), carried)


def burn_some(player: Player, spell: SpellRule) -> None:
    skill, burnt = player.skill(spell.school.skill), []
    for number in _formula(player, spell):
        component, wcid = TABLES.components[number], TABLES.component_classes[number]
        item = next((each for each in player.everything() if each.template.wcid == wcid), None)
        if item and player.realm.random.random() < component.burn_chance(spell, skill):
            belongings.consume(player, item, 1)
            burnt.append(component.name)
    if burnt:
        names = ", ".join(burnt)
        player.inform(f"The spell consumed the following components: {names}", ChatType.MAGIC)


def _formula(player: Player, spell: SpellRule) -> tuple[int, ...]:
    """A focus counts only in the main pack."""
    focused = any(item.template.wcid == spell.school.focus for item in player.packed)
    return formula_for(spell, player.account, focused=focused)
