"""A replayed schedule, as its page reads it."""

from typing import Any

import attrs

from portalspace.runtime.search import Playback


def describe_playback(playback: Playback) -> dict[str, Any]:
    violation, race = playback.violation, playback.race
    return {
        "scenario": playback.schedule.title,
        "seed": str(playback.schedule.seed),
        "steps": [attrs.asdict(step) for step in playback.steps],
        "violation": violation and {"invariant": violation.invariant, "detail": violation.detail},
        "race": race
        and {
            "delivered": race.delivered.number,
            "overtaken": race.overtaken.number,
            "rows": race.rows(),
        },
    }
