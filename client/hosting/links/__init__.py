"""Links: the actors that stand for the network, real or in memory."""
