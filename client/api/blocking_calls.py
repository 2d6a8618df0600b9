"""The blocking copies of the async methods of `Client`."""

# Written by `python -m tools.generate` from client.py and verbs/. Do not edit.

from collections.abc import Callable, Coroutine, Iterable, Mapping
from typing import Any

import trio

from portalspace.actors.character.arguments import Thing
from portalspace.actors.entity import Entity
from portalspace.actors.features.allegiance.state import Allegiance
from portalspace.actors.features.appraisal.state import Appraisal
from portalspace.actors.features.books.state import Book
from portalspace.actors.features.combat.state import AttackResult, CombatMode
from portalspace.actors.features.crafting.state import Crafted
from portalspace.actors.features.fellowship.state import Fellowship
from portalspace.actors.features.friends.state import Person
from portalspace.actors.features.magic.state import Spell
from portalspace.actors.features.using.events import Question
from portalspace.actors.features.using.state import Reaction
from portalspace.actors.features.vendors.state import Vendor, Ware
from portalspace.api.chooser import Chooser
from portalspace.api.client import Client, E, T
from portalspace.api.jobs import block_on
from portalspace.api.playable import Playable
from portalspace.api.verbs.finding import Where
from portalspace.hosting.paths import AnyPath
from portalspace.net.messages import Outbound
from portalspace.world.navigation.atlas import Atlas
from portalspace.world.navigation.route import Route
from portalspace.world.position import Position


def block(coroutine: Coroutine[Any, Any, T]) -> T:
    if trio.lowlevel.in_trio_run():
        coroutine.close()
        raise RuntimeError("a blocking call would stop this trio run; await the Client instead")
    return block_on(coroutine)


class BlockingCalls:
    _client: Client

    def wait_for(
        self,
        kind: type[E] | tuple[type[E], ...],
        where: Callable[[E], object] | None = None,
        *,
        timeout: float | None = None,
    ) -> E:
        """Returns the first such event since this task's last action began, or its last wait ended.

        A task that repeats a wait never skips a tell, gift or question, whatever it does between.
        Raises ActionTimedOut, or FellBehind if the event may have been one that is no longer kept.
        """
        return block(self._client.wait_for(kind, where, timeout=timeout))

    def wait_until(self, condition: Callable[[], T | None], *, timeout: float | None = None) -> T:
        """Returns the condition's first true value, asking now and whenever anything changes."""
        return block(self._client.wait_until(condition, timeout=timeout))

    def sleep(self, seconds: float) -> None:
        """Lets time pass on the runtime's clock, under any loop or none."""
        return block(self._client.sleep(seconds))

    def ready(self, *, timeout: float | None = None) -> None:
        """Returns when the character is in the world, which may be at once."""
        return block(self._client.ready(timeout=timeout))

    def reconnect(self) -> None:
        """Logs off, and returns when back in the world."""
        return block(self._client.reconnect())

    def switch_character(self, character: str | int) -> None:
        """Logs off, and returns when in the world as another character of the account.

        Raises CharacterNotFound, and stays where it is, if the account has no such character.
        """
        return block(self._client.switch_character(character))

    def wait_closed(self) -> None:
        """Returns when the client is closed, or raises the error that it gave up on."""
        return block(self._client.wait_closed())

    def swear_allegiance(self, patron: Thing, *, timeout: float | None = None) -> Allegiance:
        """Walks to a player, and returns when they have taken the character as a vassal."""
        return block(self._client.swear_allegiance(patron, timeout=timeout))

    def break_allegiance(
        self, who: str | Thing | None = None, *, timeout: float | None = None
    ) -> None:
        """Leaves the patron, or parts with the vassal that is named. They need not be online."""
        return block(self._client.break_allegiance(who, timeout=timeout))

    def appraise(self, thing: Thing, *, timeout: float | None = None) -> Appraisal:
        """Looks closely at something, from any distance."""
        return block(self._client.appraise(thing, timeout=timeout))

    def read_book(self, book: Thing, *, timeout: float | None = None) -> Book:
        """Returns all the pages of a book, a letter or a sign, walking to it if need be."""
        return block(self._client.read_book(book, timeout=timeout))

    def write_page(
        self, book: Thing, text: str, page: int | None = None, *, timeout: float | None = None
    ) -> int:
        """Writes a new last page in a carried book, or replaces one. Returns its number, from 0."""
        return block(self._client.write_page(book, text, page, timeout=timeout))

    def delete_page(self, book: Thing, page: int, *, timeout: float | None = None) -> None:
        """Tears a page out of a carried book. Pages are numbered from 0."""
        return block(self._client.delete_page(book, page, timeout=timeout))

    def inscribe(self, item: Thing, text: str, *, timeout: float | None = None) -> None:
        """Writes on a carried item. Empty text removes the character's own inscription."""
        return block(self._client.inscribe(item, text, timeout=timeout))

    def say(self, text: str, *, timeout: float | None = None) -> None:
        """Returns when those nearby have heard it."""
        return block(self._client.say(text, timeout=timeout))

    def emote(self, text: str, *, timeout: float | None = None) -> None:
        """Shows those nearby the character's name followed by `text`."""
        return block(self._client.emote(text, timeout=timeout))

    def tell(self, to: str | Thing, text: str, *, timeout: float | None = None) -> None:
        """Tells a player anywhere by name, or anyone in view."""
        return block(self._client.tell(to, text, timeout=timeout))

    def reply(self, text: str, *, timeout: float | None = None) -> None:
        """Tells the player who was the last to send the character a tell."""
        return block(self._client.reply(text, timeout=timeout))

    def say_on(self, channel: str, text: str, *, timeout: float | None = None) -> None:
        """Speaks on a channel such as "general", "trade", "allegiance", "fellow" or "patron"."""
        return block(self._client.say_on(channel, text, timeout=timeout))

    def command(self, text: str, *, timeout: float | None = None) -> list[str]:
        """Runs a server command, with or without its @, and returns its immediate reply."""
        return block(self._client.command(text, timeout=timeout))

    def type_line(self, line: str, *, timeout: float | None = None) -> list[str]:
        """Carries out a line of the game's chat box, and returns any lines of immediate reply."""
        return block(self._client.type_line(line, timeout=timeout))

    def squelch(self, name: str, *, account: bool = False, timeout: float | None = None) -> None:
        """Has the server keep a player's lines from the character, or a whole account's."""
        return block(self._client.squelch(name, account=account, timeout=timeout))

    def unsquelch(self, name: str, *, account: bool = False, timeout: float | None = None) -> None:
        """Undoes `squelch`."""
        return block(self._client.unsquelch(name, account=account, timeout=timeout))

    def set_afk(
        self, away: bool = True, message: str | None = None, *, timeout: float | None = None
    ) -> None:
        """While the character is away, the server answers each tell with the `message`."""
        return block(self._client.set_afk(away, message, timeout=timeout))

    def set_combat_mode(self, mode: CombatMode | str, *, timeout: float | None = None) -> None:
        """Takes the stance "peace", "melee", "missile" or "magic"."""
        return block(self._client.set_combat_mode(mode, timeout=timeout))

    def attack(
        self,
        target: Thing,
        *,
        power: float = 0.5,
        height: str = "medium",
        timeout: float | None = None,
    ) -> AttackResult:
        """Takes the stance for the weapon in hand, and strikes or shoots once.

        `power`, which is accuracy for a missile, is 0 to 1; `height` is "high", "medium" or "low".
        """
        return block(self._client.attack(target, power=power, height=height, timeout=timeout))

    def kill(
        self,
        target: Thing,
        *,
        power: float = 0.5,
        height: str = "medium",
        until: Callable[[], object] | None = None,
        timeout: float | None = None,
    ) -> AttackResult:
        """Attacks until the target is dead, or `until()`, which is asked before each blow, is true.

        Other actions get in between the blows. Raises ActionRefused if the character dies first.
        """
        return block(
            self._client.kill(target, power=power, height=height, until=until, timeout=timeout)
        )

    def open(self, container: Thing, *, timeout: float | None = None) -> list[Entity]:
        """Opens a chest or a corpse, and returns what is in it."""
        return block(self._client.open(container, timeout=timeout))

    def close_container(self, *, timeout: float | None = None) -> None:
        """Closes the open container, if there is one."""
        return block(self._client.close_container(timeout=timeout))

    def loot(
        self,
        container: Thing,
        where: Where | Chooser | None = None,
        *,
        timeout: float | None = None,
    ) -> list[Entity]:
        """Opens a container, takes all that `where` accepts, closes it, and returns the haul.

        It stops at the first refusal, and an error's `partial` is the haul so far. `timeout` is for
        the opening, and again for the rest.
        """
        return block(self._client.loot(container, where, timeout=timeout))

    def permit(self, name: str, allowed: bool = True, *, timeout: float | None = None) -> None:
        """Lets a player loot one of the character's corpses within the hour, or takes that back."""
        return block(self._client.permit(name, allowed, timeout=timeout))

    def consents(self, *, timeout: float | None = None) -> list[str]:
        """The names of the players who have permitted the character to loot a corpse of theirs."""
        return block(self._client.consents(timeout=timeout))

    def remove_consent(self, name: str | None = None, *, timeout: float | None = None) -> None:
        """Gives up the right to loot one player's corpse, or without a name everyone's."""
        return block(self._client.remove_consent(name, timeout=timeout))

    def salvage(
        self, *items: Thing, spill: bool = False, timeout: float | None = None
    ) -> list[Entity]:
        """Salvages items with the character's Ust, or combines bags, and returns the new bags.

        ACE destroys what overflows when bags are combined, so that is refused without `spill`.
        """
        return block(self._client.salvage(*items, spill=spill, timeout=timeout))

    def craft(
        self, tool: Thing, target: Thing, *, min_chance: float = 0.0, timeout: float | None = None
    ) -> Crafted:
        """Uses one item on another by a recipe, unless the odds are below `min_chance`.

        Only a recipe's own words tell a failure from a success, so look at what was `made`.
        """
        return block(self._client.craft(tool, target, min_chance=min_chance, timeout=timeout))

    def tinker(
        self, bag: Thing, item: Thing, *, min_chance: float = 1.0, timeout: float | None = None
    ) -> Crafted:
        """Applies a bag of salvage to an item, unless the odds are below `min_chance`.

        A failure destroys both, and raises SkillCheckFailed.
        """
        return block(self._client.tinker(bag, item, min_chance=min_chance, timeout=timeout))

    def item_mana(self, item: Thing, *, timeout: float | None = None) -> float | None:
        """How full of mana a carried item is, from 0 to 1. None if it holds no mana."""
        return block(self._client.item_mana(item, timeout=timeout))

    def recharge(
        self, stone: Thing, item: Thing | None = None, *, timeout: float | None = None
    ) -> int:
        """Empties a charged mana stone into an item, or into all that is worn.

        Returns the points given. If nothing needs mana that is 0, and the stone keeps its charge.
        """
        return block(self._client.recharge(stone, item, timeout=timeout))

    def drain(self, stone: Thing, item: Thing, *, timeout: float | None = None) -> int:
        """Charges an empty mana stone by destroying an item, and returns the points gained."""
        return block(self._client.drain(stone, item, timeout=timeout))

    def create_fellowship(
        self, name: str, *, share_experience: bool = True, timeout: float | None = None
    ) -> Fellowship:
        """Founds a fellowship, with the character as its leader."""
        return block(
            self._client.create_fellowship(name, share_experience=share_experience, timeout=timeout)
        )

    def recruit(self, player: Thing, *, timeout: float | None = None) -> None:
        """Returns when the player has joined the fellowship."""
        return block(self._client.recruit(player, timeout=timeout))

    def quit_fellowship(self, *, disband: bool = False, timeout: float | None = None) -> None:
        """Leaves the fellowship, if there is one. Its leader may `disband` it."""
        return block(self._client.quit_fellowship(disband=disband, timeout=timeout))

    def dismiss(self, fellow: str | Thing, *, timeout: float | None = None) -> None:
        """As the leader, sends a fellow away. The fellow need not be in view."""
        return block(self._client.dismiss(fellow, timeout=timeout))

    def pass_leadership(self, fellow: str | Thing, *, timeout: float | None = None) -> None:
        """Makes a fellow the leader in the character's place."""
        return block(self._client.pass_leadership(fellow, timeout=timeout))

    def set_fellowship_open(self, on: bool = True, *, timeout: float | None = None) -> None:
        """As the leader, decides whether any fellow may recruit."""
        return block(self._client.set_fellowship_open(on, timeout=timeout))

    def add_friend(self, name: str, *, timeout: float | None = None) -> Person:
        """Puts a player on the list of friends."""
        return block(self._client.add_friend(name, timeout=timeout))

    def remove_friend(self, name: str, *, timeout: float | None = None) -> None:
        """Takes a player off the list of friends."""
        return block(self._client.remove_friend(name, timeout=timeout))

    def pick_up(
        self, item: Thing, into: Thing | None = None, *, timeout: float | None = None
    ) -> Entity:
        """Takes an item from the ground or the open container, into a pack that has room."""
        return block(self._client.pick_up(item, into, timeout=timeout))

    def move_item(self, item: Thing, container: Thing, *, timeout: float | None = None) -> None:
        """Puts an item in a side pack, the open container, or the main pack, which is `player`."""
        return block(self._client.move_item(item, container, timeout=timeout))

    def drop(self, item: Thing, amount: int | None = None, *, timeout: float | None = None) -> None:
        """Drops an item, or `amount` of a stack."""
        return block(self._client.drop(item, amount, timeout=timeout))

    def give(
        self, item: Thing, to: Thing, amount: int | None = None, *, timeout: float | None = None
    ) -> Reaction:
        """Hands over an item, or `amount` of a stack, and returns what the taker said and did.

        Raises PartlyDone if fewer are taken. An NPC that only examines the item has `taken` 0.
        """
        return block(self._client.give(item, to, amount, timeout=timeout))

    def equip(self, item: Thing, slot: str | None = None, *, timeout: float | None = None) -> None:
        """Wears or holds an item, after packing away what clashes with it.

        `slot` is for a choice, such as "finger_wear_right", or "shield" for a second weapon.
        If the item does not go on, what was packed away is put back.
        """
        return block(self._client.equip(item, slot, timeout=timeout))

    def unequip(self, item: Thing, *, timeout: float | None = None) -> None:
        """Puts what is worn or held into a pack that has room."""
        return block(self._client.unequip(item, timeout=timeout))

    def split(self, stack: Thing, amount: int, *, timeout: float | None = None) -> Entity:
        """Returns a new stack of `amount`, in a pack that has room."""
        return block(self._client.split(stack, amount, timeout=timeout))

    def merge(
        self, stack: Thing, into: Thing, amount: int | None = None, *, timeout: float | None = None
    ) -> int:
        """Moves all of `stack` or `amount` of it, as far as it fits; returns how many moved."""
        return block(self._client.merge(stack, into, amount, timeout=timeout))

    def stack(self, *, timeout: float | None = None) -> int:
        """Merges all the stacks in the packs, and returns how many slots that freed."""
        return block(self._client.stack(timeout=timeout))

    def cast(
        self, spell: Spell | int | str, target: Thing | None = None, *, timeout: float | None = None
    ) -> None:
        """Casts on `target`, or else on the character. A name needs the DAT files.

        Raises ActionRefused if the spell fizzles or is resisted. A bolt may still be in flight.
        """
        return block(self._client.cast(spell, target, timeout=timeout))

    def move_to(
        self,
        goal: Position | str | Thing,
        *,
        within: float = 0.6,
        run: bool = True,
        timeout: float | None = None,
    ) -> None:
        """Goes straight to a position, text such as "42.1N, 33.6E" or an entity; returns there.

        Raises TargetGone, or Blocked if the way is blocked.
        """
        return block(self._client.move_to(goal, within=within, run=run, timeout=timeout))

    def turn_to(
        self, goal: float | Position | str | Thing, *, timeout: float | None = None
    ) -> None:
        """Returns when facing a position, an entity or a heading (0 to 360 degrees from north)."""
        return block(self._client.turn_to(goal, timeout=timeout))

    def follow(self, leader: Thing, *, within: float = 2.0, timeout: float | None = None) -> None:
        """Keeps up with `leader` round walls until cancelled. Raises TargetGone if it is lost."""
        return block(self._client.follow(leader, within=within, timeout=timeout))

    def jump(
        self,
        power: float | None = None,
        *,
        speed: float | None = None,
        timeout: float | None = None,
    ) -> None:
        """Jumps with a `power` of 0 to 1, and returns on landing. Raises ActionRefused.

        Without a power, it uses the charge since `charge_jump`, or else full power. With a `speed`,
        it goes straight ahead at so many metres a second, or as fast as the character runs.
        """
        return block(self._client.jump(power, speed=speed, timeout=timeout))

    def charge_jump(self, *, timeout: float | None = None) -> None:
        """Starts to charge the next `jump`, which is at full power after 1 s; returns at once.

        From a standstill, `hold_keys` then aims the jump and does not move the character.
        """
        return block(self._client.charge_jump(timeout=timeout))

    def gesture(self, name: str, *, timeout: float | None = None) -> None:
        """Stops to play a motion such as "wave", and returns when it has been played.

        A pose such as "sit" is held until the next move. Raises ActionRefused in a combat stance.
        """
        return block(self._client.gesture(name, timeout=timeout))

    def stop(self, *, timeout: float | None = None) -> None:
        """Ends any walk and lets go of all keys; returns at once."""
        return block(self._client.stop(timeout=timeout))

    def hold_keys(
        self,
        *,
        forward: int = 0,
        sidestep: int = 0,
        turn: int = 0,
        run: bool = True,
        timeout: float | None = None,
    ) -> None:
        """Holds each axis at -1, 0 or 1 (right is 1) until the next order; returns at once."""
        return block(
            self._client.hold_keys(
                forward=forward, sidestep=sidestep, turn=turn, run=run, timeout=timeout
            )
        )

    def set_position(self, position: Position | str, *, timeout: float | None = None) -> None:
        """Returns once the player is put there without walking. The server may put it back."""
        return block(self._client.set_position(position, timeout=timeout))

    def set_option(self, name: str, on: bool = True, *, timeout: float | None = None) -> None:
        """Sets a character option such as "auto_repeat_attacks" or "AllowGive"."""
        return block(self._client.set_option(name, on, timeout=timeout))

    def send(self, message: Outbound | bytes, *, timeout: float | None = None) -> None:
        """Sends any message, and returns when the server has read it.

        To see the answer, open `events(RawMessage)` first.
        """
        return block(self._client.send(message, timeout=timeout))

    def improve(
        self,
        name: str,
        ranks: int = 1,
        *,
        experience: int | None = None,
        timeout: float | None = None,
    ) -> int:
        """Raises an attribute, a vital or a trained skill, and returns the experience spent.

        Ranks need the DAT files. `experience` spends just that much, which may be part of a rank.
        """
        return block(self._client.improve(name, ranks, experience=experience, timeout=timeout))

    def train(self, skill: str, *, price: int | None = None, timeout: float | None = None) -> None:
        """Trains a skill, unless it is trained. Without the DAT files, give its exact `price`."""
        return block(self._client.train(skill, price=price, timeout=timeout))

    def open_trade(self, player: Thing, *, timeout: float | None = None) -> None:
        """Walks to a player and opens a secure trade, which `character.trade` then shows."""
        return block(self._client.open_trade(player, timeout=timeout))

    def offer(self, item: Thing, *, timeout: float | None = None) -> None:
        """Adds an item to the character's side of the trade."""
        return block(self._client.offer(item, timeout=timeout))

    def accept_trade(
        self,
        *,
        expect: Mapping[str, int] | Iterable[Thing] | None = None,
        timeout: float | None = None,
    ) -> list[Entity]:
        """Accepts the trade as it stands, waits for the partner, and returns what was gained.

        `expect` is exactly what the partner must offer: amounts by name, or the items themselves.
        Raises ActionRefused if the partner changes or declines it. Giving up declines it.
        """
        return block(self._client.accept_trade(expect=expect, timeout=timeout))

    def decline_trade(self, *, timeout: float | None = None) -> None:
        """Withdraws the character's acceptance, and tells the partner. The offers stay."""
        return block(self._client.decline_trade(timeout=timeout))

    def reset_trade(self, *, timeout: float | None = None) -> None:
        """Takes everything off both sides of the trade, which stays open."""
        return block(self._client.reset_trade(timeout=timeout))

    def close_trade(self, *, timeout: float | None = None) -> None:
        """Closes the trade, if there is one."""
        return block(self._client.close_trade(timeout=timeout))

    def go_to(
        self,
        goal: Position | str | Thing,
        *,
        within: float = 0.6,
        run: bool = True,
        jumps: bool = True,
        teleports: bool = True,
        timeout: float | None = None,
    ) -> None:
        """Finds a way to a position, a thing, a name or coordinates, and returns there.

        It opens doors, tries the keys that it carries, and takes the atlas's portals and recalls
        where they save time. Raises NoRoute, Blocked or TargetGone.
        """
        return block(
            self._client.go_to(
                goal, within=within, run=run, jumps=jumps, teleports=teleports, timeout=timeout
            )
        )

    def route_to(
        self,
        goal: Position | str | Thing,
        *,
        within: float = 0.6,
        jumps: bool = True,
        teleports: bool = True,
        timeout: float | None = None,
    ) -> Route:
        """Returns the route that `go_to` would set out on, without moving. Raises NoRoute."""
        return block(
            self._client.route_to(
                goal, within=within, jumps=jumps, teleports=teleports, timeout=timeout
            )
        )

    def run_route(
        self,
        route: Playable,
        *,
        on_command: Callable[[str], object] | None = None,
        laps: int | None = None,
        start: int | None = None,
    ) -> None:
        """Plays a `kit.NavRoute`. One that loops goes on for so many `laps`, or until cancelled.

        A plugin's command goes to `on_command`, which may be async, and never to the server.
        """
        return block(self._client.run_route(route, on_command=on_command, laps=laps, start=start))

    def recall(self, to: str = "lifestone", *, timeout: float | None = None) -> None:
        """Recalls to the "lifestone", "hometown", "marketplace", "house" or "mansion".

        A player killer may also recall to the "pk_arena" or the "pkl_arena".
        """
        return block(self._client.recall(to, timeout=timeout))

    def die(self, *, timeout: float | None = None) -> None:
        """Kills the character, at the usual cost, and returns when it is alive again."""
        return block(self._client.die(timeout=timeout))

    def load_atlas(self, source: AnyPath | Atlas, *, timeout: float | None = None) -> None:
        """Adds a file's portals and recalls to those that are known. Raises ConfigError."""
        return block(self._client.load_atlas(source, timeout=timeout))

    def save_atlas(self, path: AnyPath) -> None:
        """Replaces the file with `character.atlas`, whole or not at all. Raises ConfigError."""
        return block(self._client.save_atlas(path))

    def use(self, thing: Thing, *, timeout: float | None = None) -> Reaction:
        """Walks to it if need be, and uses it. Through a portal, returns on the other side.

        An NPC is heard out, and the result has what it said and gave.
        """
        return block(self._client.use(thing, timeout=timeout))

    def use_on(self, item: Thing, target: Thing, *, timeout: float | None = None) -> None:
        """Uses a carried item on something: a key on a chest, a healing kit on `player`."""
        return block(self._client.use_on(item, target, timeout=timeout))

    def open_door(self, door: Thing, *, timeout: float | None = None) -> None:
        """Walks to a shut door, and returns when it is open. Raises ActionRefused if it is locked.

        Unlike `use`, it leaves an open door open.
        """
        return block(self._client.open_door(door, timeout=timeout))

    def confirm(
        self, question: Question, accept: bool = True, *, timeout: float | None = None
    ) -> None:
        """Answers a `Question`. Raises ActionRefused if it is no longer open."""
        return block(self._client.confirm(question, accept, timeout=timeout))

    def browse(self, vendor: Thing, *, timeout: float | None = None) -> Vendor:
        """Walks to a vendor, and returns its stock and prices."""
        return block(self._client.browse(vendor, timeout=timeout))

    def buy(
        self, vendor: Thing, ware: str | Ware, amount: int = 1, *, timeout: float | None = None
    ) -> list[Entity]:
        """Walks to a vendor, buys by name or from `browse`, and returns the new items."""
        return block(self._client.buy(vendor, ware, amount, timeout=timeout))

    def sell(self, vendor: Thing, *items: Thing, timeout: float | None = None) -> int:
        """Walks to a vendor, sells whole stacks, and returns the pyreals gained.

        If the vendor turns some down, the rest are still sold and this raises PartlyDone. Nothing
        is sold if one of the items is worn or held.
        """
        return block(self._client.sell(vendor, *items, timeout=timeout))
