"""The sandbox as a test sees it: ways to make things happen, and to read the server's truth."""

import math
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple, TypeVar, overload

import attrs

from portalspace.net import messages as m
from portalspace.net.names import CreationResult, ErrorCode
from portalspace.net.transport.faults import Link
from portalspace.sandbox.definitions import define, template_named
from portalspace.sandbox.login.accounts import Account
from portalspace.sandbox.model import land
from portalspace.sandbox.model.sheet import describe
from portalspace.sandbox.model.things import Creature, Mishap, Player, Thing, Trespass
from portalspace.sandbox.play import belongings, chat, creatures, departure, harm, sheet, travel
from portalspace.sandbox.play.crafting import mana
from portalspace.sandbox.server import Server
from portalspace.sandbox.worlds.terrain import spot
from portalspace.world.position import Position

Name = str | int
M = TypeVar("M", bound=m.ClientMessage)
T = TypeVar("T", bound=Thing)


class Item(NamedTuple):
    """`slot` is where it is worn or wielded, and 0 in a pack."""

    guid: int
    name: str
    amount: int
    container: int
    slot: int


class Sandbox(Server):
    """A thing or a player is named by its GUID, or by its name in any case.

    A name that several things share means the oldest. One that means nothing raises LookupError.
    A driver may set `clock`, so that a script acts at the driver's time, and `on_activity`, to
    hear that there may be datagrams to collect once the script yields to it.
    """

    clock: Callable[[], float] | None = None
    on_activity: Callable[[], object] | None = None

    def add_account(self, name: str, password: str, characters: Iterable[str] = ()) -> None:
        if name.lower() in self._accounts.by_name:
            raise ValueError(f"the account {name!r} exists")
        account = self._accounts.add(name, self._accounts.digest(password))
        for character in characters:
            form = m.CharacterCreate(account=account.name, name=character)
            result = self._accounts.create(account, form, ready_made=True)
            if result is not CreationResult.OK:
                raise ValueError(f"cannot create {character!r}: {result.name}")

    def ban(self, account: str, seconds: float) -> None:
        """Refuse the account's next logins."""
        self._begin()
        self._accounts.by_name[account.lower()].banned_until = self._realm.now + seconds

    def kick(self, who: Name, reason: str = " by the sandbox") -> None:
        if session := self._listener.by_account.get(self._player(who).account):
            self._listener.end(session, m.BootAccount(reason))

    def restart(self) -> None:
        """Every session ends without a word. The land is laid out anew; characters are kept."""
        self._begin()
        self._listener.drop_all()
        for player in list(self._realm.online.values()):
            departure.leave(player)
        land.clear(self._realm)
        self._layout.populate()

    @property
    def links(self) -> tuple[Link[Any], Link[Any]]:
        """The network's two directions: to the server, and from it."""
        return self._inbound, self._outbound

    def set_faults(self, **faults: float) -> None:
        """Change any of `loss`, `duplication`, `reordering`, `damage` and `delay`."""
        for link in (self._inbound, self._outbound):
            link.faults = attrs.evolve(link.faults, **faults)

    def blackout(self, *, inbound: bool = True, outbound: bool = True) -> None:
        """Lose every datagram in the directions that are true, until the next call."""
        self._inbound.blackout, self._outbound.blackout = inbound, outbound

    def define(self, name: str, like: str, **traits: Any) -> int:
        """Add a thing or a spell that is `like` another but for the traits. Returns its number."""
        return define(self._realm, name, like, traits)

    def set_quest(self, who: Name, flag: str, *, on: bool = True) -> None:
        if not flag:
            raise ValueError("a quest flag needs a name")
        quests = self._character(who).quests
        (quests.add if on else quests.discard)(flag)

    def spawn(
        self, template: str, at: Position | None = None, *, name: str | None = None, amount: int = 1
    ) -> int:
        """Put a new thing on the land, by default just north of the start. It never respawns."""
        self._begin()
        sort = template_named(self._realm, template, amount)
        return creatures.spawn(self._realm, sort, _valid(at or spot(0, 3)), name, amount).guid

    def give(self, who: Name, template: str, amount: int = 1) -> int:
        player = self._player(who)
        item = self._realm.make(template_named(self._realm, template, amount), amount)
        if item.template.stuck or not belongings.has_room(player, [item]):
            raise ValueError(f"{player.name} cannot take the {item.name}")
        belongings.receive(player, item)
        return item.guid

    def award(self, who: Name, experience: int = 0, *, skill_credits: int = 0) -> None:
        """Grant experience, which may bring levels, and skill credits."""
        player = self._player(who)
        if not (experience >= 0 and 0 <= skill_credits < 2**16):
            raise ValueError("experience must be 0 or more, and credits from 0 to 65535")
        sheet.earn(player, experience)
        sheet.change_credits(player, skill_credits)

    def teach(self, who: Name, spell: str | int) -> None:
        player, wanted = self._player(who), spell.lower() if isinstance(spell, str) else spell
        found = next(
            (s for s in self._realm.spells.values() if wanted in (s.id, s.name.lower())), None
        )
        if found is None:
            raise LookupError(f"the sandbox has no spell {spell!r}")
        player.spells[found.id] = found
        player.send(m.MagicUpdateSpell(found.id))

    def delete(self, thing: Name) -> None:
        """Destroy a thing for good, on the land or wherever it is held."""
        found = self._thing(thing)
        if isinstance(found, Player):
            raise ValueError("a player cannot be deleted, only kicked")
        found.when_gone = None
        belongings.destroy(found)

    def reincarnate(self, thing: Name, *, newer: bool = False) -> None:
        """Delete and create it again, or with `newer`, create the next instance over it."""
        creatures.reincarnate(self._placed(thing, Thing), newer=newer)

    def walk(self, thing: Name, to: Position, *, run: bool = False) -> None:
        """Send a creature there with a real move-to. It stays there afterwards."""
        creature = self._placed(thing, Creature)
        if isinstance(creature, Player):
            raise ValueError("a player is moved by its client")
        creatures.send_to(creature, _valid(to), run=run)

    def teleport(
        self,
        thing: Name,
        to: Position,
        *,
        stamp: Literal["ace", "original"] = "ace",
        withhold_destination: bool = False,
    ) -> None:
        """ACE announces a teleport with its new stamp; the original servers, with the old one."""
        found = self._placed(thing, Thing)
        if isinstance(found, Player):
            early = stamp == "ace"
            travel.teleport(found, _valid(to), new_stamp=early, arrive=not withhold_destination)
        else:
            creatures.relocate(found, _valid(to))

    def force_position(self, who: Name, to: Position) -> None:
        travel.force(self._player(who), _valid(to))

    def say(self, thing: Name, text: str) -> None:
        chat.speak(self._placed(thing, Thing), text)

    def tell(self, who: Name, text: str, sender: str = "Town Crier") -> None:
        """The sender need not exist."""
        player, speaker = self._player(who), self._find(sender)
        player.send(m.Tell(text, sender, speaker.guid if speaker else 0, player.guid))

    def send(self, who: Name, message: m.ServerMessage | bytes) -> None:
        """Send anything at all. The sandbox's own state takes no notice."""
        if session := self._player(who).session:
            if isinstance(message, bytes):
                session.send_bytes(message, m.Queue.UI)
            else:
                session.send(message)

    def hurt(self, thing: Name, amount: int) -> None:
        harm.wound(self._placed(thing, Creature), amount, None)

    def set_item_mana(self, item: Name, points: int) -> None:
        found = self._thing(item)
        if not 0 <= points <= found.template.mana:
            raise ValueError(f"{found.name} holds 0 to {found.template.mana} points of mana")
        found.charge = points
        if isinstance(found.root, Player) and found.root.placed:
            mana.burn(found.root)

    def fail_next_action(
        self,
        who: Name,
        how: Literal["error", "silence", "late"] = "error",
        *,
        error: int = ErrorCode.YOURE_TOO_BUSY,
        delay: float = 60.0,
    ) -> None:
        """Spoil the next use, cast, attack, appraisal, purchase, sale or move of an item.

        It draws `error` and then an ending that looks clean, or nothing, or is done after `delay`.
        """
        if how not in ("error", "silence", "late"):
            raise ValueError(f"how is 'error', 'silence' or 'late', not {how!r}")
        self._player(who).visit.mishap = Mishap(how, error, delay)

    def fail_next_check(self, who: Name) -> None:
        """The next healing kit, lockpick or key fails, bolt is resisted, or shot goes astray.

        As on ACE, only a line of text says so, and the action ends as if it had succeeded.
        """
        self._player(who).visit.unlucky = True

    def note_player_fight(self, who: Name) -> None:
        """For two minutes, a log-off is held back for 20 s, as after a fight with a player."""
        self._player(who).visit.fought_player_at = self._realm.now

    @property
    def players(self) -> list[str]:
        """The characters in the world, those still logging off included."""
        return [player.name for player in self._realm.online.values()]

    @property
    def sessions(self) -> int:
        """The slots in use, by half-open and lingering sessions too."""
        return len(self._listener.by_peer)

    def guid_of(self, thing: Name) -> int:
        return self._thing(thing).guid

    def position_of(self, thing: Name) -> Position:
        return self._thing(thing).root.position

    def health_of(self, thing: Name) -> int:
        return self._placed(thing, Creature).health

    def vitae_of(self, who: Name) -> float:
        """1, or less after a death under harsh rules."""
        return self._character(who).vitae / 100

    def item_mana_of(self, item: Name) -> int:
        return math.ceil(self._thing(item).charge)

    def friends_of(self, who: Name) -> list[str]:
        return [friend.name for friend in self._player(who).friends.values()]

    def quests_of(self, who: Name) -> set[str]:
        return set(self._character(who).quests)

    def patron_of(self, who: Name) -> str | None:
        patron = self._character(who).patron
        return patron.name if patron else None

    def fellows_of(self, who: Name) -> list[str]:
        """The members of the player's fellowship, its leader first."""
        fellowship = self._player(who).visit.fellowship
        return [member.name for member in fellowship.members] if fellowship else []

    def is_attacking(self, who: Name) -> bool:
        return self._player(who).visit.attack is not None

    def in_portal_space(self, who: Name) -> bool:
        return self._player(who).visit.in_portal_space

    def inventory_of(self, thing: Name) -> list[Item]:
        """All that a character, in the world or not, or a container holds."""
        return [
            Item(item.guid, item.name, item.amount, item.holder.guid, item.slot)
            for item in self._thing(thing).everything()
            if item.holder
        ]

    contents_of = inventory_of

    def sheet_of(self, who: Name) -> m.PlayerDescription:
        """The character's attributes, skills and spells, as a login would now describe them."""
        return describe(self._character(who))

    def trespasses(self, who: Name) -> list[Trespass]:
        """The character's latest reports that passed through a wall or named the wrong cell."""
        return list(self._character(who).trespasses)

    def known_to(self, who: Name) -> set[int]:
        """The things on the land that the server believes this player's client to hold."""
        return set(self._player(who).visit.known)

    @overload
    def received(self, who: Name) -> list[m.ClientMessage | m.Unknown]: ...
    @overload
    def received(self, who: Name, kind: type[M]) -> list[M]: ...
    def received(self, who: Name, kind: type = object) -> object:
        """The latest messages from a character's account, over all its sessions, oldest first."""
        return [message for message in self._account(who).received if isinstance(message, kind)]

    def census(self) -> dict[str, int]:
        """Counts of all that could leak."""
        things = self._realm.things.values()
        return {
            "sessions": self.sessions,
            "players": len(self._realm.online),
            "things": len(things),
            "items": sum(1 for thing in things for _ in thing.everything()),
            "sightings": sum(len(thing.watchers) for thing in things),
            "timers": len(self._schedule),
        }

    def _begin(self) -> None:
        if self.clock:
            self.handle_timer(self.clock())
        if self.on_activity:
            self.on_activity()

    def _find(self, name: Name) -> Thing | None:
        realm = self._realm
        key = name.lower() if isinstance(name, str) else name
        if known := realm.characters.get(key) if isinstance(key, str) else realm.things.get(key):
            return known
        roots = [*realm.things.values(), *realm.characters.values()]
        held = (item for root in roots for item in root.everything())
        for things in (roots, held):
            if found := [thing for thing in things if key in (thing.guid, thing.name.lower())]:
                return min(found, key=lambda thing: thing.guid)
        return None

    def _thing(self, name: Name) -> Thing:
        self._begin()
        if found := self._find(name):
            return found
        raise LookupError(f"the sandbox has no {name!r}")

    def _placed(self, name: Name, kind: type[T]) -> T:
        thing = self._thing(name)
        if not (isinstance(thing, kind) and thing.placed):
            raise LookupError(f"{thing.name} is not a {kind.__name__.lower()} in the world")
        return thing

    def _player(self, who: Name) -> Player:
        return self._placed(who, Player)

    def _account(self, who: Name) -> Account:
        return self._accounts.by_name[self._character(who).account]

    def _character(self, who: Name) -> Player:
        player = self._thing(who)
        if not isinstance(player, Player):
            raise LookupError(f"{player.name} is not a player")
        return player


def _valid(position: Position) -> Position:
    if not position.is_valid:
        raise ValueError(f"no body can be at {position!r}")
    return position.normalised()
