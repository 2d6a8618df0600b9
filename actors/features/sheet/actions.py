"""Spending experience and skill credits. ACE refuses most of it in silence, so we check first."""

from typing import Any

import attrs
from attrs.validators import ge, instance_of, lt, optional

from portalspace.actors.character.arguments import check_amount
from portalspace.actors.character.claims import Answers
from portalspace.actors.character.context import Context, Waits
from portalspace.actors.character.procedure import Procedure
from portalspace.actors.errors import ActionRefused, ConfigError
from portalspace.actors.features.reasons import last_reply
from portalspace.actors.features.sheet import growth
from portalspace.actors.features.sheet.events import SheetChanged
from portalspace.actors.features.sheet.growth import Trait
from portalspace.classes import frozen
from portalspace.net import messages as m

SPENDING = Answers()
"""Each purchase changes what the next can afford, so they take turns."""


def _within(least: int, limit: int) -> Any:
    return optional([instance_of(int), ge(least), lt(limit)])


@frozen
class Improve(Procedure[int]):
    """Spends `experience` if it is given, or else what so many `ranks` cost. Returns the amount."""

    claims = (SPENDING,)
    name: str = attrs.field(converter=growth.to_name)
    ranks: int = attrs.field(default=1, validator=check_amount)
    experience: int | None = attrs.field(default=None, validator=_within(1, 2**32))

    def __attrs_post_init__(self) -> None:
        if self.experience is not None and self.ranks != 1:
            raise ValueError("give a number of ranks or an amount of experience, not both")

    def run(self, me: Context) -> Waits[int]:
        trait, unspent = Trait(me.state.sheet, self.name), me.state.unspent_experience
        if not trait.can_be_raised:
            raise ActionRefused(f"{self.name} is not trained, so it cannot be raised.")
        amount = self._amount(trait)
        if amount > unspent:
            raise ActionRefused(f"That takes {amount:,} experience, and {unspent:,} is unspent.")
        yield from me.ask(trait.request(amount))
        if SheetChanged(self.name) not in me.replies(SheetChanged):
            raise last_reply(me, f"The server did not raise {self.name}.")
        return amount

    def _amount(self, trait: Trait) -> int:
        try:
            ladder = trait.ladder
        except ConfigError as error:
            if self.experience is None:
                raise ActionRefused(f"Give experience=, since {error}.") from None
            return self.experience
        amount = self.experience or trait.cost(self.ranks)
        if ladder is None or amount is None or amount > ladder.room(trait.spent):
            raise ActionRefused(f"That would take {self.name} past its highest rank.")
        return amount


@frozen
class Train(Procedure[None]):
    """The server wants the exact `price` in credits. By default the tables give it."""

    claims = (SPENDING,)
    skill: str = attrs.field(converter=growth.to_skill_name)
    price: int | None = attrs.field(default=None, validator=_within(0, 2**31))

    def run(self, me: Context) -> Waits[None]:
        if Trait(me.state.sheet, self.skill).can_be_raised:
            return
        price, unspent = self._price(me), me.state.skill_credits
        if price > unspent:
            raise ActionRefused(f"{self.skill} takes {price} credits, and {unspent} are unspent.")
        yield from me.ask(m.TrainSkill(growth.SKILLS[self.skill], price))
        if not Trait(me.state.sheet, self.skill).can_be_raised:
            raise last_reply(me, f"The server did not train {self.skill} for {price} credits.")

    def _price(self, me: Context) -> int:
        if self.price is not None:
            return self.price
        try:
            price = growth.credits_to_train(me.state.sheet, self.skill)
        except ConfigError as error:
            raise ActionRefused(f"Give price=, since {error}.") from None
        if price is None:
            raise ActionRefused(f"The game has no skill {self.skill} to train.")
        return price
