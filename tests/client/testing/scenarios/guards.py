"""Takes each guard out of the production code, from outside it."""

from typing import NamedTuple

from portalspace.actors.directory.slot import BodySlot
from portalspace.actors.publication.actor import Publication
from portalspace.actors.session.lifetime import Stages
from portalspace.runtime import Authority
from portalspace.testing.invariants import bodies, model, teardown, versions


def without_version(version, masked_by=None):
    """A version that masks this one is ignored too, in the messages that claim both."""

    def remove(patch):
        compare = Authority.stale_against

        def lenient(authority, current):
            both = version in current and version in dict(authority.claims)
            ignored = (version, masked_by) if both else ()
            return compare(authority, {k: v for k, v in current.items() if k not in ignored})

        patch.setattr(Authority, "stale_against", lenient)

    return remove


def without_the_slots_condition(patch):
    patch.setattr(BodySlot, "discard", lambda slot, body: slot.retire())


def without_publications_condition(patch):
    patch.setattr(Publication, "_on_discard_or_retire", lambda actor, message: actor._retire())


def without_exclusive_prepare(patch):
    patch.setattr(Publication, "refusal_to_prepare", lambda publication: None)


def without_the_suffix(patch):
    advance = Stages.advance

    def from_the_top_after_a_failure(steps):
        try:
            return advance(steps)
        except Exception:
            steps.finished, steps.remaining = (), steps.finished + steps.remaining
            raise

    patch.setattr(Stages, "advance", from_the_top_after_a_failure)


class Guard(NamedTuple):
    remove: object
    scenario: str
    invariant: str
    evidence: str
    """Words that the violation's detail must hold."""


def _version(name, scenario, masked_by=None):
    return Guard(
        without_version(name, masked_by), scenario, versions.NOTHING_STALE, f"{name} moved"
    )


GUARDS = {
    "generation": _version("generation", "owner-replacement"),
    "incarnation": Guard(
        without_version("incarnation"), "delete-reincarnate", model.UNDISTURBED, "did"
    ),
    "body epoch": _version("body_epoch", "remote-projectile-binding"),
    "clock epoch": _version("clock_epoch", "clock-epoch"),
    "controller epoch": _version("controller_epoch", "reset-dispose", "generation"),
    "position authority": _version("position_authority", "reentrant-set-position"),
    "identity revision": _version("identity_revision", "combined-races"),
    "operation token": _version("operation", "rollback-after-replacement"),
    "conditional discard, Directory": Guard(
        without_the_slots_condition, "rollback-after-replacement", bodies.OWN_DISCARD, "cleared"
    ),
    "conditional discard, Publication": Guard(
        without_publications_condition, "nested-construction", bodies.OWN_DISCARD, "retired"
    ),
    "exclusive prepare": Guard(
        without_exclusive_prepare, "nested-construction", bodies.ONE_CONTROLLER, "displaced"
    ),
    "teardown suffix": Guard(without_the_suffix, "session-lifecycle", teardown.SUFFIX, "was due"),
}
