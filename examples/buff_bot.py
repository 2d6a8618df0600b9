"""Casts its spells on whoever tells it "buff", one customer at a time."""

import contextlib
import re

import portalspace
from portalspace import ActionError, ActionRefused, Client, NotInWorld, Tell

SPELLS = {"Strength Other I": 1, "Armor Other I": 23}  # with --dats, `cast` takes the names
CASTER = re.compile("Wand|Orb|Staff")
REACH = 20  # metres


async def bot(client: Client) -> None:
    # The stream keeps tells in order while the bot is busy, and outlives reconnects.
    async for tell in client.events(Tell):
        # Other tells get no answer, or two bots could talk to each other for ever.
        if tell.text.strip().lower() == "buff":
            while not await serve(client, tell):
                await client.ready()  # the customer keeps their place through a reconnect
                await client.sleep(2)  # the surroundings are still arriving


async def serve(client: Client, request: Tell) -> bool:
    """Returns False if the connection was lost first."""
    try:
        await buff(client, request.sender_guid)
        answer = f"You have {' and '.join(SPELLS)}."
    except NotInWorld:
        return False
    except ActionError as reason:
        answer = f"Sorry: {reason}"
    with contextlib.suppress(ActionError):  # the customer may have left
        await client.tell(request.sender, answer)
    return client.in_world


async def buff(client: Client, customer: int) -> None:
    if client.distance_to(customer) > REACH:
        raise ActionRefused("come closer.")
    casters = client.carried(CASTER)
    if not casters:
        raise ActionRefused("I have nothing to cast with.")
    if not any(caster.wielder_guid for caster in casters):
        await client.equip(casters[0])
    for spell in SPELLS.values():
        await client.cast(spell, customer)


async def visitor(guest: Client) -> None:
    """In the sandbox, a second player is the customer."""
    buffer = await guest.wait_until(lambda: guest.nearest(kind="player"))
    before = guest.character.attributes["strength"].current
    await guest.tell(buffer, "buff")
    answer = await guest.wait_for(Tell, timeout=30)
    print(f"{answer.sender}: {answer.text}")
    print(f"Strength went from {before} to {guest.character.attributes['strength'].current}")


if __name__ == "__main__":
    portalspace.run_script(bot, visitor=visitor)
