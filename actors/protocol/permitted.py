"""Who may send what to whom, and which versions a message may rely on.

Two senders can overtake each other, so the order of events depends on each message keeping to its
path. The simulator checks every delivery against these tables. It always allows an actor's
messages to itself, and the `Rejected` with which a receiver answers.
"""

import enum

from portalspace.actors.protocol import bodies, hosts, lifetime, link, placement, steering
from portalspace.runtime import Failed
from portalspace.runtime.workers import CancelWork, DoWork, WorkDone, WorkFailed


class Role(enum.StrEnum):
    SESSION = "Session"
    DIRECTORY = "Directory"
    SET_POSITION = "SetPosition"
    PUBLICATION = "Publication"
    MOVEMENT = "Movement"
    CHARACTER = "Character"
    HOST = "Host"
    LINK = "Link"
    WORKER = "Worker"


SENDS: dict[tuple[Role, Role], set[type]] = {
    # The network.
    (Role.SESSION, Role.LINK): {link.OpenSocket, link.SendDatagrams, link.CloseSocket},
    (Role.LINK, Role.SESSION): {
        link.DatagramReceived,
        link.SocketClosed,
        link.SocketFailed,
        Failed,
    },
    # The one path from the server to the hosts.
    (Role.SESSION, Role.DIRECTORY): {
        lifetime.Announce,
        lifetime.SetIdentity,
        lifetime.Inbound,
        lifetime.Reset,
    },
    (Role.DIRECTORY, Role.CHARACTER): {lifetime.Announce, hosts.Changed},
    (Role.CHARACTER, Role.HOST): {hosts.Receipt, hosts.Glimpse, hosts.Detached},
    # The same path backwards.
    (Role.HOST, Role.CHARACTER): {hosts.Acknowledge, hosts.Perform, hosts.Abandon},
    (Role.CHARACTER, Role.DIRECTORY): {lifetime.Relay, steering.Steer, steering.StopSteering},
    (Role.DIRECTORY, Role.SESSION): {lifetime.Transmit, lifetime.ResetDone, Failed},
    # The placement transaction.
    (Role.DIRECTORY, Role.SET_POSITION): {
        placement.Place,
        placement.Withdraw,
        placement.BodyCommitted,
        placement.CollisionsDispatched,
        placement.Committed,
    },
    (Role.SET_POSITION, Role.DIRECTORY): {
        placement.CommitBody,
        placement.DispatchCollisions,
        placement.FinalCommit,
        placement.DiscardBody,
        placement.Ended,
    },
    (Role.SET_POSITION, Role.PUBLICATION): {
        placement.Prepare,
        placement.Seal,
        placement.Evaluate,
        placement.Activate,
        placement.Discard,
        placement.Retire,
    },
    (Role.PUBLICATION, Role.SET_POSITION): {
        placement.Prepared,
        placement.Sealed,
        placement.Evaluated,
    },
    # Live bodies.
    (Role.DIRECTORY, Role.MOVEMENT): {
        bodies.Grant,
        bodies.Suspend,
        bodies.Relocate,
        bodies.Revoke,
        bodies.Inform,
        bodies.SetCourses,
        steering.Steer,
        steering.StopSteering,
    },
    (Role.MOVEMENT, Role.DIRECTORY): {bodies.Moved},
    (Role.CHARACTER, Role.PUBLICATION): {steering.SetAbilities},
    (Role.CHARACTER, Role.MOVEMENT): {steering.SetAbilities},
    # Slow work.
    (Role.DIRECTORY, Role.WORKER): {DoWork},
    (Role.WORKER, Role.DIRECTORY): {WorkDone, WorkFailed},
    (Role.SET_POSITION, Role.WORKER): {DoWork},
    (Role.WORKER, Role.SET_POSITION): {WorkDone, WorkFailed},
    (Role.MOVEMENT, Role.WORKER): {DoWork},
    (Role.WORKER, Role.MOVEMENT): {WorkDone, WorkFailed},
    (Role.CHARACTER, Role.WORKER): {DoWork, CancelWork},
    (Role.WORKER, Role.CHARACTER): {WorkDone, WorkFailed},
    (Role.WORKER, Role.SESSION): {Failed},
    # Starting and stopping.
    (Role.HOST, Role.SESSION): {
        lifetime.Start,
        lifetime.Reconnect,
        lifetime.Stop,
        lifetime.Dispose,
        lifetime.PlanRetry,
        lifetime.Eavesdrop,
        lifetime.Choose,
    },
    (Role.SESSION, Role.HOST): {lifetime.Accepted},
    (Role.SESSION, Role.SET_POSITION): {lifetime.Reset},
    (Role.SESSION, Role.PUBLICATION): {lifetime.Reset},
    (Role.SESSION, Role.MOVEMENT): {lifetime.Reset},
    (Role.SESSION, Role.CHARACTER): {lifetime.Reset},
    (Role.SET_POSITION, Role.SESSION): {lifetime.ResetDone, Failed},
    (Role.PUBLICATION, Role.SESSION): {lifetime.ResetDone, Failed},
    (Role.MOVEMENT, Role.SESSION): {lifetime.ResetDone, Failed},
    (Role.CHARACTER, Role.SESSION): {lifetime.ResetDone, Failed},
}
"""The messages that may go from the first role to the second."""

VERSIONS: dict[str, set[Role]] = {
    "generation": set(Role),
    "incarnation": {Role.DIRECTORY},
    "identity_revision": {Role.DIRECTORY},
    "position_authority": {Role.DIRECTORY},
    "clock_epoch": {Role.DIRECTORY},
    "body_epoch": {Role.DIRECTORY},
    "operation": {Role.SET_POSITION},
    "controller_epoch": {Role.PUBLICATION},
    "neighbourhood": {Role.MOVEMENT},
    "work": {Role.CHARACTER},
}
"""Each version's name, and who checks it.

An actor ignores a name that is not its own, so a misspelt one would pass as fresh.
"""
