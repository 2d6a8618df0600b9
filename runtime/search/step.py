"""The steps of a replayed schedule, and the race among them, as plain data."""

import attrs

from portalspace.runtime.authority import Authority, Stale


@attrs.frozen
class Step:
    number: int
    time: float
    kind: str
    """`message`, `timer`, `fault`, `wait` (time passes), `delay` (time passes though messages
    wait), `resume` (a plain pykka program runs on) or `end` (the faults stop)."""
    sender: str
    """For a fault, its name."""
    receiver: str
    """Empty for a step that belongs to no one actor."""
    message: str = ""
    """The message's type."""
    authority: tuple[tuple[str, int], ...] = ()
    rejected: str | None = None
    """Why the receiver turned the message down."""
    failed: str | None = None
    """The type of what the handler raised."""
    text: str = attrs.field(default="", eq=False)
    """The message with its values, if it is of the user's own making."""

    def in_words(self, version: str = "") -> str:
        """Of its authority, only the claim on `version` is given."""
        what = self.text or self.message
        if claims := tuple(claim for claim in self.authority if claim[0] == version):
            what += f" [{Authority(claims)}]"
        return {
            "message": f"{what} from {self.sender} to {self.receiver}",
            "timer": f"{self.receiver}'s timer {what}",
            "fault": f"the fault {self.sender}" + (what and f", {what} to {self.receiver}"),
            "resume": f"{self.receiver} running on",
        }.get(self.kind, "the passing of time")


@attrs.frozen
class Race:
    """Two steps whose order decided a failure: with `overtaken` first, every invariant held."""

    delivered: Step
    overtaken: Step
    """Its number is that of its later step in the failing run, or 0 if the run ended first."""
    queued: Step | None = None
    """What was still queued: `overtaken` itself, or an earlier message on the way to it."""
    moved: Stale | None = None
    """The version that `delivered` moved."""

    def rows(self) -> list[tuple[str, str]]:
        version = self.moved.version if self.moved else ""
        rows = [("delivered", self.delivered.in_words(version))]
        if self.queued is not None:
            rows.append(("still queued", self.queued.in_words(version)))
        if self.queued != self.overtaken:
            rows.append(("overtaken", self.overtaken.in_words(version)))
        if self.moved is not None:
            rows.append(("version", str(self.moved)))
        return rows
