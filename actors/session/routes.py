"""The six inbound routes. A server message goes on to the Directory only over an attached one."""

import functools

from portalspace.net.messages import SERVER_MESSAGES, PingResponse, ServerMessage

# In the order of attachment, each with the codec modules whose messages it carries.
ROUTES = {
    "objects": ("properties", "appraisal", "books"),
    "combat": ("combat",),
    "entities": ("objects", "positions", "movement", "travel", "using"),
    "inventory": ("inventory", "containers", "vendors", "trade", "housing"),
    "character": ("sheet", "magic", "options"),
    "social": ("chat", "fellowship", "friends", "allegiance"),
}


@functools.cache
def route_table() -> dict[type[ServerMessage], str]:
    """The other login messages are on no route: the Session itself is their reader."""
    by_module = {module: route for route, modules in ROUTES.items() for module in modules}
    return {PingResponse: "character"} | {
        cls: by_module[module]
        for cls in SERVER_MESSAGES.classes.values()
        if (module := cls.__module__.rpartition(".")[2]) != "login"
    }


class Router:
    """Accepts nothing until every route is attached, or once the first is being detached."""

    def __init__(self) -> None:
        self.attached: list[str] = []
        self.accepting = False

    def attach_all(self) -> None:
        """A failure is rolled back. Whatever the rollback cannot detach is left for teardown."""
        try:
            for route in ROUTES:
                self.attach(route)
        except Exception as failure:
            try:
                self.detach_all()
            except Exception as rollback:
                failure.add_note(f"and the rollback failed: {rollback!r}")
            raise
        self.accepting = True

    def detach_all(self) -> None:
        """Last attached first. After a failure, a second call goes on from the same route."""
        self.accepting = False
        while self.attached:
            self.detach(self.attached[-1])

    def attach(self, route: str) -> None:
        self.attached.append(route)

    def detach(self, route: str) -> None:
        self.attached.remove(route)

    def carries(self, message: ServerMessage) -> bool:
        return self.accepting and route_table().get(type(message)) in self.attached
