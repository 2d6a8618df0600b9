"""Passes on changes of properties, and keeps those of the character."""

from portalspace.actors.character.mappings import by_name
from portalspace.actors.character.tracker import Tracker, on_route
from portalspace.actors.directory.items import PROPERTY_TABLES
from portalspace.actors.features.properties.events import PropertyChanged
from portalspace.actors.features.sheet.readers import revise
from portalspace.actors.features.sheet.state import bears_on_figures
from portalspace.actors.property_names import property_name
from portalspace.net import messages as m

reads = on_route("objects")


@reads(*PROPERTY_TABLES)
def _property_changed(tracker: Tracker, message: m.PrivateUpdate | m.PublicUpdate) -> None:
    player = tracker.world.player_guid
    guid = message.guid if isinstance(message, m.PublicUpdate) else player
    name = property_name((PROPERTY_TABLES[type(message)], message.key))
    value = message.value  # type: ignore[union-attr]
    tracker.tell(PropertyChanged(guid, name, value))
    if guid == player:
        state = tracker.state
        tracker.update(properties=by_name(dict(state.properties.items()) | {name: value}))
        if bears_on_figures(name):
            revise(tracker, properties=by_name({**state.sheet.properties, name: value}))
