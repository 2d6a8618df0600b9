"""Names for the numbers in messages. Members are ACE's names in upper case."""

# ruff: noqa: F403
from portalspace.net.names.character import *
from portalspace.net.names.error_codes import *
from portalspace.net.names.int_properties import *
from portalspace.net.names.login import *
from portalspace.net.names.objects import *
from portalspace.net.names.options import *
from portalspace.net.names.reference_properties import *
from portalspace.net.names.social import *
from portalspace.net.names.text_error_codes import *
from portalspace.net.names.value_properties import *
from portalspace.net.names.wording import *
