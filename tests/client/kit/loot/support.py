from portalspace import Entity, Kind
from portalspace.kit import LootProfile
from portalspace.net.messages import WeenieDesc

NO_LOOT, KEEP, SALVAGE, SELL, KEEP_UP_TO = 0, 1, 2, 3, 10


def named(pattern):
    return 1, pattern, 1


def text_of(*rules, version=1):
    """A rule is its name, its action or (action, keep), and requirements of a kind and lines."""
    lines = ["UTL", 1, len(rules)] if version else [len(rules)]
    for name, action, *requirements in rules:
        action, *keep = action if isinstance(action, tuple) else (action,)
        kinds = "".join(f";{kind}" for kind, *_ in requirements)
        lines += [name, *[""] * version, f"0;{action}{kinds}", *keep]
        for _, *values in requirements:
            lines += [*[sum(len(str(value)) + 2 for value in values)] * version, *values]
    return "".join(f"{line}\r\n" for line in lines)


def load(folder, text, encoding="utf-8"):
    (folder / "mine.utl").write_bytes(text.encode(encoding))
    return LootProfile.load(folder / "mine.utl")


def entity(guid=1, **described):
    return Entity(guid, 0, Kind.ITEM, WeenieDesc(**described), None, None, (0, 0, 0), 0, None, {})
