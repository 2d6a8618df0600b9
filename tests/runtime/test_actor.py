import pytest

from portalspace.runtime import Actor, ManualDispatcher, handles
from tests.runtime.support import Note, Puppet


def test_two_handlers_for_one_type_in_one_class_are_refused():
    with pytest.raises(TypeError, match="count and log both handle Note"):

        class Twice(Actor):
            @handles(Note)
            def count(self, message): ...

            @handles(Note)
            def log(self, message): ...


async def coroutine(self, message): ...


def generator(self, message):
    yield


@pytest.mark.parametrize("name", ["on_note", "on_start", "on_receive"])
@pytest.mark.parametrize("method", [coroutine, generator])
def test_a_method_whose_body_would_never_run_is_refused(name, method):
    with pytest.raises(TypeError, match="would never run"):
        type("Idle", (Puppet,), {name: method})


def test_stacked_marks_add_up():
    class Both(Puppet):
        @handles(int)
        @handles(str)
        def on_either(self, message):
            self.seen.append(message)

    dispatcher, actor = ManualDispatcher(), Both()
    address = dispatcher.spawn(actor, "both")
    dispatcher.tell(address, 1)
    dispatcher.tell(address, "one")
    dispatcher.pump()
    assert actor.seen == [1, "one"]


def test_a_handler_can_be_tried_or_replaced_on_an_actor_that_is_not_spawned():
    class Echo(Actor):
        @handles(str)
        def on_text(self, text):
            self.reply(text)
            return self.sender

    echo = Echo()
    assert echo.on_receive("hello") is None
    echo.on_text = str.upper
    assert echo.on_receive("hello") == "HELLO"
