"""Finds conformance data: the folder in PORTALSPACE_CONFORMANCE, or the subset in tests/data."""

import json
import os
from pathlib import Path

import pytest

FULL_SET = os.environ.get("PORTALSPACE_CONFORMANCE")
ROOT = Path(FULL_SET) if FULL_SET else Path(__file__).parent / "data"

needs_captures = pytest.mark.skipif(
    not FULL_SET,
    reason="real captures are other people's recordings; set PORTALSPACE_CONFORMANCE",
)


def load(name):
    return json.loads((ROOT / name).read_text(encoding="utf-8"))


def capture_names():
    """The stem of every capture that has an expected file."""
    if not FULL_SET:
        return []
    suffix = ".expected.json"
    names = sorted(p.name.removesuffix(suffix) for p in (ROOT / "captures").glob("*" + suffix))
    assert names, f"no captures under {ROOT}"
    return names
