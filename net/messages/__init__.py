"""The game's messages as frozen classes, with `decode_server`, `decode_client` and `encode`.

Names are ACE's. Where ACE has one name for both directions, the client's ends in `Request`.
"""

# ruff: noqa: F403
from portalspace.net.messages.allegiance import *
from portalspace.net.messages.appraisal import *
from portalspace.net.messages.barber import *
from portalspace.net.messages.base import *
from portalspace.net.messages.books import *
from portalspace.net.messages.chat import *
from portalspace.net.messages.chess import *
from portalspace.net.messages.codec.errors import *
from portalspace.net.messages.codec.table import Table as Table
from portalspace.net.messages.codec.text import check_text as check_text
from portalspace.net.messages.codec.text import check_turbine_text as check_turbine_text
from portalspace.net.messages.combat import *
from portalspace.net.messages.containers import *
from portalspace.net.messages.descriptions import *
from portalspace.net.messages.fellowship import *
from portalspace.net.messages.friends import *
from portalspace.net.messages.housing import *
from portalspace.net.messages.inventory import *
from portalspace.net.messages.login import *
from portalspace.net.messages.magic import *
from portalspace.net.messages.movement import *
from portalspace.net.messages.objects import *
from portalspace.net.messages.options import *
from portalspace.net.messages.patching import *
from portalspace.net.messages.positions import *
from portalspace.net.messages.properties import *
from portalspace.net.messages.sheet import *
from portalspace.net.messages.trade import *
from portalspace.net.messages.travel import *
from portalspace.net.messages.using import *
from portalspace.net.messages.vendors import *
