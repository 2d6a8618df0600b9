"""A client's spending and figures beside ACE's, on the synthetic tables."""

import contextlib

import attrs
import pytest

from portalspace import ActionRefused, Improve, Train
from portalspace.actors.features.sheet.growth import Trait
from portalspace.actors.features.sheet.state import VITALS
from portalspace.net import messages as m
from portalspace.net.names import Attribute, PropertyInt, PropertyInt64, Skill
from portalspace.world.rules import creation
from portalspace.world.rules.skills import SPECIALIZED, SPECIALIZED_BONUS, TRAINED
from tests.actors.character.support import Play
from tests.world.rules.vectors import rows, tables

pytestmark = pytest.mark.conformance

SKILL_NAMES = {int(each): each.name.lower() for each in Skill}
NAMES = {
    "attribute": {int(each): each.name.lower() for each in Attribute},
    "vital": VITALS,
    "skill": SKILL_NAMES,
    "train": SKILL_NAMES,
}
NEW_SKILLS = {
    TRAINED: m.SkillRecord(
        advancement=TRAINED,
        ranks=creation.TRAINED_RANKS,
        experience_spent=creation.TRAINED_EXPERIENCE,
    ),
    SPECIALIZED: m.SkillRecord(advancement=SPECIALIZED, starting_value=SPECIALIZED_BONUS),
}


def newly_made(row, available=0, credits_left=0):
    form = m.decode_client(bytes.fromhex(row["hex"]))
    names = "strength", "endurance", "coordination", "quickness", "focus", "willpower"
    records = {name: m.AttributeRecord(starting_value=getattr(form, name)) for name in names}
    records |= dict.fromkeys(VITALS.values(), m.VitalRecord(current=1))
    return m.PlayerDescription(
        ints={PropertyInt.AVAILABLE_SKILL_CREDITS: credits_left},
        int64s={PropertyInt64.AVAILABLE_EXPERIENCE: available},
        attributes=m.Attributes(**records),
        skills={key: NEW_SKILLS.get(form.skills[key], m.SkillRecord()) for key in tables().skills},
    )


def maxima(state):
    return [state.health.maximum, state.stamina.maximum, state.mana.maximum]


def test_the_figures_of_new_characters():
    play = Play(tables=tables())
    made = [row for row in rows("creation") if row.get("made") and row["heritage"] < 12]
    assert made
    for row in made:
        play.hear(newly_made(row))
        bases = [play.state.skill_by_id(skill["id"]).base for skill in rows("skills")]
        assert (bases, maxima(play.state)) == (row["made"]["skill_base"], row["made"]["vitals"])


@pytest.mark.parametrize("run", rows("spending"), ids=lambda run: str(run["earned"]))
def test_we_send_what_ace_grants_and_hold_back_what_it_refuses(run):
    play, start = Play(tables=tables()), run["start"]
    play.hear(
        newly_made(rows("creation")[run["creation_row"]], start["available"], start["credits"])
    )
    for step in run["steps"]:
        name, amount = NAMES[step["action"]].get(step["id"]), step["amount"]
        if step["action"] == "train" and name:
            # Only the table's own price is ever offered.
            if play.state.credits_to_train(name) not in (amount, None):
                assert not step["changed"]
                continue
        elif not (name and amount):
            assert not (step["changed"] and amount)
            continue
        action = Train(name) if step["action"] == "train" else Improve(name, experience=amount)
        replies = [m.decode_server(bytes.fromhex(each)) for each in step["replies"]]
        play.sent.clear()
        if step["changed"]:
            play.do(action, replies)
            request = m.decode_client(bytes.fromhex(step["hex"]))
            assert play.sent == [attrs.evolve(request, action_seq=0)]
        else:
            with contextlib.suppress(ActionRefused):
                play.do(action)
            assert play.sent == [], step

        state, after = play.state, step.get("after") or {}
        assert (state.unspent_experience, state.skill_credits) == (
            step["available"],
            step["credits"],
        )
        assert maxima(state) == step["vitals"]
        if (record := Trait(state.sheet, name).record) and after:
            assert (record.experience_spent, record.ranks) == (after["spent"], after["rank"])
        if "to_next" in after:
            assert state.cost_of(name) == (after["to_next"] or None), step
