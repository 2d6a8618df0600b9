"""Speech, tells, channels and server commands."""

import attrs

from portalspace.actors.character.procedure import Doer, Lane, Procedure, Steps
from portalspace.actors.errors import ActionRefused
from portalspace.net import messages as m


@attrs.frozen
class Say(Procedure):
    lane = Lane.VOICE
    text: str

    def steps(self, me: Doer) -> Steps[None]:
        if self.text.startswith("@"):
            raise ActionRefused("the server takes a line that starts with @ for a command")
        yield from me.pace()
        me.send(m.Talk(self.text))
        while True:
            match (yield None):
                case m.HearSpeech(sender_guid=me.guid, text=self.text):
                    return
