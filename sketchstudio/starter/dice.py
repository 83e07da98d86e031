"""The choices that make one drawing differ from the next."""

import random


class Dice:
    """The same throws for the same key, in any process."""

    def __init__(self, key: str) -> None:
        # Python promises to keep the sequence of `random()` alone, so every throw is made from it.
        self._throw = random.Random(key).random

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self._throw()

    def near(self, value: float, spread: float) -> float:
        return self.between(value - spread, value + spread)

    def count(self, fewest: int, most: int) -> int:
        return int(self.between(fewest, most + 1))

    def maybe(self, chance: float = 0.5) -> bool:
        return self._throw() < chance
