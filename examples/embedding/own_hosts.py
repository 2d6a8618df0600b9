"""Two hosts of your own: an actor of the runtime's, and a plain pykka actor on its own thread."""

import contextlib

import pykka

import portalspace


class Census(portalspace.Host):
    """Runs among the client's actors, so it must never block."""

    seen = 0

    def on_event(self, event: portalspace.Event) -> None:
        if isinstance(event, portalspace.Spawned):
            self.seen += 1
        elif isinstance(event, portalspace.Disconnected):
            print(f"The census saw {self.seen} things")


class Parrot(pykka.ThreadingActor):
    """Is told every event. It may block, and acts through a blocking client."""

    def __init__(self, client: portalspace.BlockingClient) -> None:
        super().__init__()
        self.client = client

    def on_receive(self, message: object) -> None:
        if isinstance(message, portalspace.Chat) and message.text == "Say hello":
            with contextlib.suppress(portalspace.ActionError):  # an error would stop this actor
                self.client.emote("squawks hello")


with portalspace.destination() as there, portalspace.connect_blocking(**there) as client:
    client.attach(Census())
    parrot = Parrot.start(client)
    try:
        client.attach(parrot)
        client.say("Say hello")
        heard = client.wait_for(
            portalspace.Chat, lambda chat: chat.own and "squawks" in chat.text, timeout=10
        )
        print(heard.sender, heard.text)
    finally:
        parrot.stop()
