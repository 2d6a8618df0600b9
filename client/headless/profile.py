"""A bot with no code: what a profile names, and the parts of the kit that it stands for."""

import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import attrs

from portalspace import kit
from portalspace.actors.errors import ConfigError
from portalspace.api.client import Bot, Client
from portalspace.headless import profile_format as written
from portalspace.headless.config_file import read_bytes
from portalspace.headless.structuring import BACKSLASH_ADVICE, BadMember, structure
from portalspace.hosting.atlas_file import read_atlas
from portalspace.hosting.options import default_dats, load_dats
from portalspace.hosting.paths import AnyPath, user_path
from portalspace.world.navigation.atlas import Atlas

T = TypeVar("T")


@attrs.frozen(kw_only=True)
class Profile:
    """`files` are the profile's own and those that it names, which have all been read."""

    document: written.Document
    files: tuple[Path, ...]
    atlas: Atlas | None
    route: kit.NavRoute | None
    loot: kit.LootProfile | None

    def check_spells(self, dats: AnyPath | None) -> str | None:
        """Raises ConfigError for a name that no spell has. Returns why it cannot tell, if so."""
        document = self.document
        lists = document.buffs, document.health, document.stamina, document.mana
        spells = [spell for each in lists if each for spell in each.spells]
        names = [spell for spell in (*spells, document.fight.spell) if isinstance(spell, str)]
        if not names:
            return None
        files = load_dats(dats) or default_dats()
        if files is None:
            return f"{self.files[0]}: the spell {names[0]!r} needs --dats, or else its number"
        known = {spell.name.casefold() for spell in files.tables.spells.values()}
        for name in names:
            if " ".join(name.casefold().split()) not in known:
                raise ConfigError(f"{self.files[0]}: no spell is called {name!r}")
        return None

    def make_bot(self) -> Bot:
        """For one character. It remembers its haul and its deaths when it is run again."""
        arbiter = kit.Arbiter(*self.make_parts())

        async def bot(client: Client) -> None:
            if self.atlas:
                await client.load_atlas(self.atlas)
            await arbiter.run(client)

        return bot

    def make_parts(self) -> Iterator[kit.Part]:
        """The most urgent comes first."""
        document = self.document
        tactics = kit.Tactics(**attrs.asdict(document.fight))
        vitals = {"health": document.health, "stamina": document.stamina, "mana": document.mana}
        for name, vital in vitals.items():
            if vital:
                yield kit.Healing(name, below=vital.below, items=vital.items, spells=vital.spells)
        yield kit.Defending(tactics)
        if tells := document.tells:
            yield kit.Pausing(60 * tells.pause)
        for name, vital in vitals.items():
            if vital:
                yield kit.Resting(name, below=vital.rest, until=vital.below)
        if buffs := document.buffs:
            yield kit.Buffing(buffs.spells, early=60 * buffs.early)
        yield kit.Recovering(deaths=document.death.limit, within=60 * document.death.minutes)
        if loot := document.loot:
            yield (looting := kit.Looting(self.loot, keep=loot.keep, within=loot.within))
            yield from (kit.Stacking(looting), kit.Salvaging(looting))
            if sell := document.sell:
                shop = kit.Shop(sell.vendor, sell.at)
                yield kit.Selling(shop, looting, slots=sell.slots, burden=sell.burden)
        for each in document.restock:
            yield kit.Restocking(kit.Shop(each.vendor, each.at), each.stock, below=each.below)
        if recharge := document.recharge:
            yield kit.Recharging(below=recharge.below)
        if hunt := document.hunt:
            yield kit.Hunting(tactics, prey=hunt.prey, within=hunt.within)
        if document.patrol and self.route:
            yield kit.Patrolling(self.route, start=document.patrol.start)


def load_profile(path: Path) -> Profile:
    """Raises ConfigError, with the line or the member that is wrong."""
    files = [path]

    def load(read: Callable[[Path], T], named: Path | None, *member: str) -> T | None:
        if named is None:
            return None
        files.append(path.parent / user_path(named))
        try:
            return read(files[-1])
        except ConfigError as error:
            raise BadMember(f"is wrong: {error}", *member) from None

    try:
        document = _read_document(path)
        patrol, loot = document.patrol, document.loot
        if document.sell and not (loot and loot.profile):
            raise BadMember("needs loot.profile, which says what to sell", "sell")
        return Profile(
            document=document,
            atlas=load(read_atlas, document.atlas, "atlas"),
            route=load(kit.NavRoute.load, patrol.route if patrol else None, "patrol", "route"),
            loot=load(kit.LootProfile.load, loot.profile if loot else None, "loot", "profile"),
            files=tuple(files),
        )
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from None


def _read_document(path: Path) -> written.Document:
    try:
        members = tomllib.loads(read_bytes(path).decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ConfigError("must be saved as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        is_a_path = "Unescaped" in str(error) or "hex value" in str(error)
        advice = f"; {BACKSLASH_ADVICE}" if is_a_path else ""
        raise ConfigError(f"is not TOML: {error}{advice}") from None
    except (RecursionError, ValueError):
        raise ConfigError("is nested too deeply, or holds too long a number") from None
    if "version" in members:
        # The version is checked first, since another version may have other members.
        structure({"version": members["version"]}, written.Document)
    return structure(members, written.Document)
