"""The chance that a skill overcomes a difficulty."""

import math


def chance(skill: int, difficulty: int) -> float:
    """Even odds when they are equal, along the logistic curve that ACE uses."""
    return (1 + math.tanh(0.015 * (skill - difficulty))) / 2
