"""Two shoppers share an account, in plain pykka. Each checks the balance before spending.

portalspace explore examples/pykka_race.py:shopping
"""

import pykka

from portalspace.runtime.search import explore


class Account(pykka.ThreadingActor):
    balance = 100

    def withdraw(self, amount: int) -> None:
        self.balance -= amount


class Shopper(pykka.ThreadingActor):
    def buy(self, account: pykka.ActorProxy[Account], price: int) -> None:
        if account.balance.get() >= price:
            account.withdraw(price).get()


def shopping() -> None:
    account = Account.start().proxy()
    pykka.get_all([Shopper.start().proxy().buy(account, 70) for _ in range(2)])
    assert account.balance.get() >= 0


if __name__ == "__main__":
    print(explore(shopping))
