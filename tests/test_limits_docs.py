"""The manual's numbers are the code's."""

import re
from pkgutil import resolve_name

import pytest

from tests import checkout

KIB, MIB = 2**10, 2**20
UNITS = {"": 1, " KiB": KIB, " MiB": MIB}

# For each page, the constants behind the values of its table of limits, row by row.
TABLES = {
    "limits": """
        actors.session.inbox:MALFORMED_LOGGED net.messages.codec.text:MAX_TEXT
        runtime.trace:DELIVERIES_KEPT
        actors.directory.table:ENTITY_LIMIT
        actors.directory.doubts:ENTITY_LIMIT,SET_ASIDE_SECONDS
        actors.directory.parking:PARKING_LIMIT,PARKING_SECONDS
        actors.directory.items:PROPERTY_LIMIT world.holders:LONGEST_CHAIN
        actors.directory.record:_LARGEST_SCALE world.motion.formulas:MAX_SPEED
        world.motion.course:MOST_NEWS world.motion.interpolation:MAX_POINTS
        actors.features.inventory.readers:POSSESSION_LIMIT actors.character.mappings:ENTRY_LIMIT
        actors.features.magic.readers:ENCHANTMENT_LIMIT
        actors.features.appraisal.readers:APPRAISALS_KEPT
        actors.features.using.readers:QUESTIONS_KEPT
        actors.features.trade.readers:OFFER_LIMIT actors.character.runner:ACTION_LIMIT
        actors.character.history:HEARD_LIMIT
        actors.character.host_queues:EVENT_LIMIT api.client:STREAM_LIMIT
        hosting.history:HISTORY_LIMIT,HISTORY_SECONDS,ADDRESSED_LIMIT
        viewer.host:LINES_KEPT
        swarm.workload:MOST_CLIENTS swarm.measurements:MOST_ERRORS swarm.probe:MOST_STALLS
        swarm.report_builder:MOST_MOMENTS
        sandbox.login.accounts:MAX_ACCOUNTS sandbox.login.listener:MAX_MESSAGE_BYTES
        net.transport.faults:MAX_IN_FLIGHT
        net.capture.flows:MAX_FLOWS net.capture.containers:MAX_INTERFACES
        runtime.search.schedule:SIZE_LIMIT headless.config_file:SIZE_LIMIT
        headless.structuring:TEXT_LIMIT kit.vtank_lines:SIZE_LIMIT
        headless.keyboard:LINE_LIMIT world.notation:MAX_TEXT_LENGTH
    """,
    "transport": """
        net.transport.fragments:MAX_MESSAGE_FRAGMENTS,MAX_MESSAGE_SIZE,MAX_PENDING_FRAGMENTS
        net.transport.windows:MAX_UNACKNOWLEDGED net.transport.client:MAX_QUEUED_FRAGMENTS
        net.transport.windows:MAX_AHEAD net.transport.server:MAX_EARLY_PACKETS,MAX_CACHED_PACKETS
        net.transport.handshake:MAX_ACCOUNT,MAX_PASSWORD
    """,
    "runtime": """
        runtime.address:INTAKE_LIMIT,MAILBOX_LIMIT,FAILURE_RESERVE,REJECTIONS_KEPT
        runtime.simulated:TURN_LIMIT
    """,
    "geometry": """
        world.dat.container:MAX_ENTRY_SIZE,MAX_TREE_DEPTH world.dat.setups:MAX_VOLUMES
        world.dat.geometry:CACHED_LANDBLOCKS,CACHED_SITES hosting.dats:CACHED_FOLDERS
    """,
    "routes": """
        world.navigation.search:MAX_SWEEPS,MAX_GATES,MAX_DETOUR,DETOUR_ALLOWANCE
        world.navigation.chart:REMEMBERED,SEARCHES_UNUSED
        world.navigation.planner:CACHED_SHAPES,CACHED_PLANNERS
    """,
    "viewer": "viewer.tab:MESSAGE_LIMIT,RATE_LIMIT,BURST_LIMIT viewer.server:TAB_LIMIT",
}


def stated(page):
    text = checkout.page(page)
    if page == "viewer":
        values = re.findall(r"^\| (?:Messages|Tabs) \|(.*)", text, re.MULTILINE)
    else:
        [table] = re.findall(r"\| Value \| (?:Past|At) it \|\n((?:\|.*\n)+)", text)
        values = [row.split("|")[-3] for row in table.splitlines()]
    numbers = re.findall(r"(\d+(?:,\d{3})*)( [KM]iB)?", " ".join(values))
    return [int(digits.replace(",", "")) * UNITS[unit] for digits, unit in numbers]


def coded(page):
    for entry in TABLES[page].split():
        module, _, names = entry.partition(":")
        yield from (resolve_name(f"portalspace.{module}:{name}") for name in names.split(","))


@pytest.mark.parametrize("page", TABLES)
def test_a_table_of_limits_has_the_codes_numbers(page):
    assert stated(page) == list(coded(page))
