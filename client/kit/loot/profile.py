"""A VTank loot profile, and looting by it."""

import logging
import os
from collections.abc import Sequence

import attrs

from portalspace import ActionRefused, Client, Entity, TargetGone
from portalspace.kit.loot.items import Item, Looter
from portalspace.kit.loot.reader import read_rules, read_salvage
from portalspace.kit.loot.rules import Rule, Shortlist, Verdict, decide, needs_appraisal
from portalspace.kit.loot.salvage import SalvageRules
from portalspace.kit.vtank_lines import VTankLines

logger = logging.getLogger("portalspace.kit")

APPRAISAL_TRIES = 2
APPRAISAL_PAUSE = 5.5
"""ACE repeats a failure, without a new roll, for five seconds."""


@attrs.frozen(repr=False, eq=False)
class LootProfile:
    """It can be shared between clients. Pass it to `client.loot` in place of a filter."""

    rules: tuple[Rule, ...]
    salvage: SalvageRules
    _shortlist: Shortlist = attrs.field(
        init=False, default=attrs.Factory(lambda self: Shortlist(self.rules), takes_self=True)
    )

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "LootProfile":
        """Logs the `warnings`. Raises ConfigError, with the line, if the file is damaged."""
        lines = VTankLines(path)
        profile = cls(tuple(read_rules(lines, groups={})), read_salvage(lines))
        for warning in profile.warnings:
            logger.warning("%s: %s", lines.path, warning)
        return profile

    def __repr__(self) -> str:
        return f"<LootProfile of {len(self.rules)} rules>"

    @property
    def warnings(self) -> list[str]:
        """A sentence for each requirement of an enabled rule that can never be judged."""
        return [
            f"{rule} is passed over: {each.text!r} cannot be judged, since {each.warning}"
            for rule in self.rules
            if rule.is_enabled
            for each in rule.requirements
            if each.warning
        ]

    @property
    def rules_that_need_dats(self) -> list[Rule]:
        """Those that ask for a spell's name or a skill's level."""
        enabled = (rule for rule in self.rules if rule.is_enabled)
        return [rule for rule in enabled if any(each.needs_dats for each in rule.requirements)]

    def explain(self, item: Entity, client: Client | None = None) -> Verdict:
        """Judges by what is known now. The `client` gives its appraisals and its character."""
        return self._decide(_as_seen(item, client))

    async def judge(self, item: Entity, client: Client) -> Verdict:
        """Appraises the item first if a rule needs that. If it fails, `needs_appraisal` is set."""
        verdict = self.explain(item, client)
        for attempt in range(APPRAISAL_TRIES if verdict.needs_appraisal else 0):
            await client.sleep(APPRAISAL_PAUSE if attempt else 0)
            try:
                if (await client.appraise(item)).success:
                    return self.explain(item, client)
            except (ActionRefused, TargetGone):
                break
        return verdict

    async def choose(self, items: Sequence[Entity], client: Client) -> list[Entity]:
        """Those of the items that the profile takes, counting what the character has already."""
        chosen: list[Entity] = []
        for item in items:
            verdict = await self.judge(item, client)
            if verdict.needs_appraisal:
                logger.warning("%r is left, since it could not be appraised", item.name)
            elif verdict.doubts:
                logger.warning("%r: %s", item.name, verdict)
            if verdict.takes_it and not await self._has_enough(item, verdict, chosen, client):
                chosen.append(item)
        return chosen

    def _decide(self, item: Item) -> Verdict:
        rules = self._shortlist.for_item(item)
        unsure = not item.is_appraised and needs_appraisal(rules, item)
        return attrs.evolve(decide(rules, item), needs_appraisal=unsure)

    async def _has_enough(
        self, item: Entity, verdict: Verdict, chosen: list[Entity], client: Client
    ) -> bool:
        """Counts the stacks that have the item's name, and that the same rule decides."""
        rule = verdict.rule
        if rule is None or rule.keep is None:
            return False
        namesakes = [each for each in (*client.carried(), *chosen) if each.name == item.name]
        alike = [each for each in namesakes if (await self.judge(each, client)).rule is rule]
        return sum(each.stack_size for each in alike) >= rule.keep


def _as_seen(item: Entity, client: Client | None) -> Item:
    if client is None:
        return Item(item.description)
    appraisal = client.character.appraisals.get(item.guid)
    usable = appraisal if appraisal and appraisal.success else None
    return Item(item.description, usable, Looter.of(client))
