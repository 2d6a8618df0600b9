"""The gestures that ACE shows to other players, by name."""

# fmt: off
_PLAYED_ONCE = {
    "be seeing you": 0x7B, "beckon": 0x7A, "blow kiss": 0x7C, "cheer": 0x4C, "clap": 0x7E,
    "cringe": 0x91, "cry": 0x7F, "dance step": 0x151, "drink": 0x82, "eat": 0x81,
    "have a seat": 0x152, "hearty laugh": 0x89, "helper": 0x135, "knock": 0x14F, "laugh": 0x80,
    "mock": 0xCB, "nod": 0x83, "nudge left": 0x14A, "nudge right": 0x14B, "point down": 0x14E,
    "point left": 0x14C, "point right": 0x14D, "scan horizon": 0x150, "scratch head": 0x8B,
    "shake fist": 0x79, "shake head": 0x85, "shiver": 0x94, "shoo": 0x95, "shrug": 0x86,
    "smack head": 0x8C, "spit": 0x97, "teapot": 0xCC, "warm hands": 0x119, "wave": 0x87,
    "wave high": 0x8E, "wave low": 0x8F, "yawn": 0x90, "ymca": 0x9B,
}
_HELD = {
    "afk": 0x11B, "akimbo": 0xF2, "at ease": 0x149, "atoyot": 0xF9, "bow": 0xEC,
    "cross arms": 0xEE, "curtsey": 0x11A, "dance": 0x144, "kneel": 0xF7, "lean": 0xF6,
    "meditate": 0x11C, "play dead": 0x145, "plead": 0xF8, "point": 0xF0, "pray": 0xEB,
    "read": 0x146, "salute": 0xF3, "sit": 0x13D, "sit back": 0x13F, "sit cross-legged": 0x13E,
    "slouch": 0xFA, "snow angel": 0x118, "surrender": 0xFB, "talk to the hand": 0x142,
    "tap foot": 0xF5, "think": 0x147, "whoa": 0xFC, "winded": 0xFD,
}
# fmt: on
GESTURES = _PLAYED_ONCE | _HELD
"""The low 16 bits of each one's command."""


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name.lower()))


_BY_LETTERS = {_letters(name): name for name in GESTURES}


def gesture_named(name: str) -> str:
    """The key of GESTURES that `name` spells, in any letter case and with any separators."""
    if not isinstance(name, str):
        raise TypeError(f"a gesture must be given by its name, not {name!r}")
    if known := _BY_LETTERS.get(_letters(name)):
        return known
    raise ValueError(f"{name!r} is no gesture: choose from {', '.join(sorted(GESTURES))}")
