"""Reads game traffic from pcap and pcapng files, and records it to pcap."""

from portalspace.net.capture.containers import NotACapture
from portalspace.net.capture.flows import DEFAULT_PORTS, CapturedConnection, Direction
from portalspace.net.capture.ordering import in_handling_order
from portalspace.net.capture.reader import Capture, CapturedMessage, Totals
from portalspace.net.capture.recorder import Recorder

__all__ = [
    "DEFAULT_PORTS",
    "Capture",
    "CapturedConnection",
    "CapturedMessage",
    "Direction",
    "NotACapture",
    "Recorder",
    "Totals",
    "in_handling_order",
]
