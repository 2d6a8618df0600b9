import os
import subprocess
import sys
from collections import Counter

from portalspace.net import messages as m
from tests import checkout
from tests.sandbox.random_play import HANDLING, RandomPlay


def all_items(play):
    realm = play.sandbox._realm
    for root in {*realm.things.values(), *realm.characters.values()}:
        yield root
        yield from root.everything()


def test_items_are_neither_made_nor_lost_by_any_request():
    play = RandomPlay(1, ("Garnet", "Hide", "Pack", "Leather Cap"))

    def totals():
        amounts = Counter()
        for item in all_items(play):
            if not item.template.stuck:
                amounts[item.name] += item.amount
        return amounts

    before = totals()
    while play.stage.now < 200:  # litter rots after 300 s
        play.step(HANDLING)
        assert totals() == before
    assert sum(len(visitor.news().of(m.ItemServerSaysContainId)) for visitor in play.visitors) > 10


def test_no_request_breaks_the_sandbox_or_leaves_anything_behind():
    fixtures = ("Chest", "Strongbox", "Shopkeeper", "Ferryman", "Life Stone", "Portal to Town")
    tools = ("Ust", "Iron Mace", "Iron Salvage", "Mana Stone", "Gold Ring", "Flour", "Journal")
    play = RandomPlay(2, (*fixtures, "Drudge Prowler", "Cow", "Iron Key", "Town Guard"), tools)
    for _ in range(450):
        play.step()
    guids = [item.guid for item in all_items(play)]
    assert len(guids) == len(set(guids))
    for visitor in play.visitors:
        visitor.vanish()
    play.stage.run(3600)
    census = play.sandbox.census()
    assert [census[key] for key in ("sessions", "players", "sightings", "timers")] == [0] * 4


def test_the_same_seed_gives_the_same_bytes_whatever_the_hash_seed():
    def digest(hash_seed):
        command = [sys.executable, "-m", "tests.sandbox.random_play"]
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
        return subprocess.check_output(command, cwd=checkout.ROOT, env=environment)

    assert digest("1") == digest("2")
