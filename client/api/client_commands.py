"""The commands that the game's own client carries out, and that a server would not understand."""

import re
from collections.abc import Callable
from functools import partial

from portalspace.actors.character.arguments import choose
from portalspace.actors.errors import ActionRefused
from portalspace.actors.features.chat.actions import ClientCommand, SayOn, SetAfk, Squelch
from portalspace.actors.features.containers.actions import ListConsents, Permit, RemoveConsent
from portalspace.actors.features.friends.actions import AddFriend, RemoveFriend
from portalspace.actors.features.travel.actions import Die, Recall
from portalspace.actors.protocol.hosts import Action
from portalspace.net import messages as m
from portalspace.net.names import CharacterOption, ChatType

_CONSENT = CharacterOption.ACCEPT_CORPSE_LOOTING_PERMISSIONS
_LISTEN = CharacterOption.LISTEN_TO_ALLEGIANCE_CHAT


def _filter(on: bool, kind: str) -> m.GameAction:
    try:
        return m.ModifyGlobalSquelch(on, choose("kind of line", kind, ChatType.__members__).value)
    except ValueError as error:
        raise ActionRefused(str(error)) from None


# Words in capitals are passed to the function. The first form that fits the line counts.
_FORMS: dict[str, Callable[..., Action | m.GameAction]] = {
    "lifestone|ls": Recall,
    "marketplace|mp": partial(Recall, "marketplace"),
    "ah|alh": partial(Recall, "hometown"),
    "hr": partial(Recall, "house"),
    "hom": partial(Recall, "mansion"),
    "pkarena|pka": partial(Recall, "pk_arena"),
    "pklarena|pla": partial(Recall, "pkl_arena"),
    "pklite|pkl": m.EnterPkLite,
    "die": Die,
    "age": m.QueryAge,
    "birth": m.QueryBirth,
    "permit add NAME": Permit,
    "permit remove NAME": partial(Permit, allowed=False),
    "consent on": partial(m.SetSingleCharacterOption, _CONSENT, True),
    "consent off": partial(m.SetSingleCharacterOption, _CONSENT, False),
    "consent who": ListConsents,
    "consent remove NAME": RemoveConsent,
    "consent clear": RemoveConsent,
    "afk": SetAfk,
    "afk on": SetAfk,
    "afk off": partial(SetAfk, False),
    "afk msg TEXT": partial(SetAfk, None),
    "squelch -account NAME": partial(Squelch, account=True),
    "squelch NAME": Squelch,
    "unsquelch -account NAME": partial(Squelch, on=False, account=True),
    "unsquelch NAME": partial(Squelch, on=False),
    "filter KIND": partial(_filter, True),
    "unfilter KIND": partial(_filter, False),
    "friends add NAME": AddFriend,
    "friends remove NAME": RemoveFriend,
    "allegiance hometown|ho": partial(Recall, "hometown"),
    "allegiance broadcast|br TEXT": partial(SayOn, channel="allegiance_broadcast"),
    "allegiance info NAME": m.AllegianceInfoRequest,
    "allegiance boot -account NAME": partial(m.BreakAllegianceBoot, whole_account=True),
    "allegiance boot NAME": m.BreakAllegianceBoot,
    "allegiance ban list": m.ListAllegianceBans,
    "allegiance ban add NAME": m.AddAllegianceBan,
    "allegiance ban remove NAME": m.RemoveAllegianceBan,
    "allegiance chat on": partial(m.SetSingleCharacterOption, _LISTEN, True),
    "allegiance chat off": partial(m.SetSingleCharacterOption, _LISTEN, False),
    "allegiance chat kick NAME": m.AllegianceChatBoot,
    "allegiance chat gag NAME": m.AllegianceChatGag,
    "allegiance chat ungag NAME": partial(m.AllegianceChatGag, gagged=False),
    "allegiance motd": m.QueryMotd,
    "allegiance motd set TEXT": m.SetMotd,
    "allegiance motd clear": m.ClearMotd,
    "allegiance name": m.QueryAllegianceName,
    "allegiance name set TEXT": m.SetAllegianceName,
    "allegiance name clear": m.ClearAllegianceName,
    "allegiance officer list": m.ListAllegianceOfficers,
    "allegiance officer add|set LEVEL NAME": lambda n, name: m.SetAllegianceOfficer(name, int(n)),
    "allegiance officer remove NAME": m.RemoveAllegianceOfficer,
    "allegiance officer clear": m.ClearAllegianceOfficers,
    "allegiance title list": m.ListAllegianceOfficerTitles,
    "allegiance title set LEVEL TEXT": lambda n, text: m.SetAllegianceOfficerTitle(int(n), text),
    "allegiance title clear": m.ClearAllegianceOfficerTitles,
    "allegiance lock off": partial(m.DoAllegianceLockAction, 1),
    "allegiance lock on": partial(m.DoAllegianceLockAction, 2),
    "allegiance lock toggle": partial(m.DoAllegianceLockAction, 3),
    "allegiance lock check": partial(m.DoAllegianceLockAction, 4),
    "allegiance lock bypass": partial(m.DoAllegianceLockAction, 5),
    "allegiance lock bypass clear": partial(m.DoAllegianceLockAction, 6),
    "allegiance lock bypass NAME": m.SetAllegianceApprovedVassal,
    "allegiance house": partial(m.DoAllegianceHouseAction, 1),
    "allegiance house guest open": partial(m.DoAllegianceHouseAction, 2),
    "allegiance house guest close": partial(m.DoAllegianceHouseAction, 3),
    "allegiance house storage open": partial(m.DoAllegianceHouseAction, 4),
    "allegiance house storage close": partial(m.DoAllegianceHouseAction, 5),
    "house recall|re": partial(Recall, "house"),
    "house mansion_recall|alleg_recall|ma": partial(Recall, "mansion"),
    "house open": partial(m.SetOpenHouseStatus, True),
    "house close": partial(m.SetOpenHouseStatus, False),
    "house hooks on": partial(m.SetHooksVisibility, True),
    "house hooks off": partial(m.SetHooksVisibility, False),
    "house boot -all": m.BootEveryone,
    "house boot NAME": m.BootSpecificHouseGuest,
    "house guest list": m.RequestFullGuestList,
    "house guest add NAME": m.AddPermanentGuest,
    "house guest remove NAME": m.RemovePermanentGuest,
    "house guest remove_all": m.RemoveAllPermanentGuests,
    "house guest add_allegiance": partial(m.ModifyAllegianceGuestPermission, True),
    "house guest remove_allegiance": partial(m.ModifyAllegianceGuestPermission, False),
    "house storage add -all": m.AddAllStoragePermission,
    "house storage add NAME": partial(m.ChangeStoragePermission, allowed=True),
    "house storage remove NAME": partial(m.ChangeStoragePermission, allowed=False),
    "house storage remove_all": m.RemoveAllStoragePermission,
    "house storage add_allegiance": partial(m.ModifyAllegianceStoragePermission, True),
    "house storage remove_allegiance": partial(m.ModifyAllegianceStoragePermission, False),
}

_BLANKS = {"NAME": r"(\S.*)", "TEXT": r"(\S.*)", "KIND": r"-?(\w+)", "LEVEL": r"([123])"}


def client_command(line: str) -> Action | None:
    """The action for a line without its slash, or None if it fits none of the forms."""
    for form, make in _FORMS.items():
        pattern = r"\s+".join(_BLANKS.get(word, f"(?:{word})") for word in form.split())
        if found := re.fullmatch(pattern, line.strip(), re.IGNORECASE):
            made = make(*found.groups())
            return ClientCommand(made) if isinstance(made, m.GameAction) else made
    return None


def forms_of(*words: str) -> list[str]:
    """How the commands that begin with these words are written."""
    return [
        f"/{form}"
        for form in _FORMS
        if len(form.split()) >= len(words)
        if all(w.lower() in part.split("|") for w, part in zip(words, form.split(), strict=False))
    ]
