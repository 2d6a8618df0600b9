"""Every use of pykka's private hooks, which put one actor class on any dispatcher."""

from typing import Any

import pykka


class _Inbox:
    def put(self, envelope: Any, /) -> None:
        raise NotImplementedError

    def get(self) -> Any:
        raise NotImplementedError

    def empty(self) -> bool:
        raise NotImplementedError


class DispatchedActor(pykka.Actor):
    @staticmethod
    def _create_actor_inbox() -> _Inbox:
        return _Inbox()

    @staticmethod
    def _create_future() -> "pykka.Future[Any]":
        return pykka.ThreadingFuture()

    def _start_actor_loop(self) -> None:
        raise NotImplementedError
