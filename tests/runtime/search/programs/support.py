import pykka


class Helper(pykka.ThreadingActor):
    """Calls any function that it is sent, and keeps all other messages."""

    def __init__(self):
        super().__init__()
        self.seen = []

    def on_receive(self, message):
        return message(self) if callable(message) else self.seen.append(message)


def seen(actor):
    return list(actor.seen)


class Account(pykka.ThreadingActor):
    balance = 100

    def withdraw(self, amount):
        self.balance -= amount


class Shopper(pykka.ThreadingActor):
    def buy(self, account, price):
        if account.balance.get() >= price:
            account.withdraw(price).get()


def overdraft(price=70):
    account = Account.start().proxy()
    pykka.get_all([Shopper.start().proxy().buy(account, price) for _ in range(2)])
    assert account.balance.get() >= 0
