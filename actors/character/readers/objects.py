"""Properties, appraisals, questions and the environment."""

from portalspace.actors.character.ledger import Ledger, reads
from portalspace.actors.character.readers.sheet import revise
from portalspace.actors.character.state.appraisal import Appraisal
from portalspace.actors.character.state.mappings import with_entry, without
from portalspace.actors.character.state.properties import property_name
from portalspace.actors.directory.belongings import PROPERTY_TABLES
from portalspace.actors.events.entities import Removed
from portalspace.actors.events.objects import (
    Appraised,
    EnvironmentChanged,
    PropertyChanged,
    Question,
)
from portalspace.net import messages as m
from portalspace.net.names import ConfirmationType, name_of

APPRAISALS_KEPT = 512
QUESTIONS_KEPT = 16

_FOGS = ("clear", "red fog", "blue fog", "white fog", "green fog", "black fog", "black fog")


@reads(*PROPERTY_TABLES)
def _property_changed(ledger: Ledger, message: m.PrivateUpdate | m.PublicUpdate) -> None:
    player = ledger.world.player_guid
    guid = message.guid if isinstance(message, m.PublicUpdate) else player
    name = property_name((PROPERTY_TABLES[type(message)], message.key))
    value = message.value  # type: ignore[union-attr]
    ledger.tell(PropertyChanged(guid, name, value))
    if guid == player:
        revise(ledger, properties=with_entry(ledger.state.properties, name, value))


@reads(m.IdentifyObjectResponse)
def _appraised(ledger: Ledger, message: m.IdentifyObjectResponse) -> None:
    appraisal = Appraisal.of(message)
    kept = ledger.state.appraisals
    ledger.update(appraisals=with_entry(kept, message.guid, appraisal, APPRAISALS_KEPT))
    ledger.tell(Appraised(appraisal))


@reads(Removed)
def _forget_appraisal(ledger: Ledger, event: Removed) -> None:
    if event.entity.guid in ledger.state.appraisals:
        ledger.update(appraisals=without(ledger.state.appraisals, event.entity.guid))


@reads(m.ConfirmationRequest)
def _asked(ledger: Ledger, message: m.ConfirmationRequest) -> None:
    kind = name_of(ConfirmationType, message.confirmation_type)
    question = Question(message.text, kind, (message.confirmation_type, message.context))
    ledger.update(questions=(*ledger.state.questions, question)[-QUESTIONS_KEPT:])
    ledger.tell(question)


@reads(m.ConfirmationDone, m.ConfirmationResponse)
def _settled(ledger: Ledger, message: m.ConfirmationDone | m.ConfirmationResponse) -> None:
    key = message.confirmation_type, message.context
    ledger.update(questions=tuple(each for each in ledger.state.questions if each.key != key))


@reads(m.AdminEnvirons)
def _environment_changed(ledger: Ledger, message: m.AdminEnvirons) -> None:
    effect = _FOGS[message.change] if message.change < len(_FOGS) else "sound"
    ledger.tell(EnvironmentChanged(effect, message.change))
