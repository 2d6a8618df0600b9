"""Each client holds a socket, and many systems allow a process only 256 or 1,024."""

import sys

from portalspace.actors.errors import ConfigError

SPARE = 64


def allow_sockets(clients: int) -> None:
    """Raises this process's limit on open files if need be. Windows has none for sockets."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        needed = clients + SPARE
        if soft == resource.RLIM_INFINITY or soft >= needed:
            return
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
        except (ValueError, OSError):
            limit = soft if hard == resource.RLIM_INFINITY else hard
            raise ConfigError(
                f"{clients} clients in one process need {needed} file descriptors, and the limit "
                f"is {limit}: raise it (ulimit -n {needed}), or use more --processes"
            ) from None
