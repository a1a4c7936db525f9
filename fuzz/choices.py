"""The decisions of a generator, as a tree that can be pruned.

Each part of a program draws from a stream of its own, so changing one part leaves the others as
they were. The first option of each decision is the simplest, and a pruned part takes only those.
So a shrunk program is still one that the generator could have written, and as valid.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

T = TypeVar("T")
Place = tuple[str, ...]


@dataclass
class Tree:
    seed: int
    pruned: frozenset[Place] = frozenset()
    oddity: float = 1  # scales the chance of all that is unusual
    taken: list[Place] = field(default_factory=list)  # the decisions that could be simpler


class Choices:
    def __init__(self, tree: Tree, place: Place = (), is_pruned: bool = False) -> None:
        self.tree = tree
        self._place = place
        self._is_pruned = is_pruned or place in tree.pruned
        self._random = Random(f"{tree.seed} {place}")
        self._names = Counter[str]()

    def _next_place(self, name: str) -> Place:
        self._names[name] += 1
        return (*self._place, f"{name}{self._names[name]}")

    def part(self, name: str) -> "Choices":
        return Choices(self.tree, self._next_place(name), self._is_pruned)

    def _index(self, weights: Sequence[float]) -> int:
        place = self._next_place("")
        index = self._random.choices(range(len(weights)), weights)[0]
        if index == 0 or self._is_pruned or place in self.tree.pruned:
            return 0
        self.tree.taken.append(place)
        return index

    def weighted(self, *options: tuple[float, T]) -> T:
        return options[self._index([weight for weight, _ in options])][1]

    def pick(self, options: Sequence[T]) -> T:
        return options[self._index([1] * len(options))]

    def between(self, low: int, high: int) -> int:
        return self.pick(range(low, high + 1))

    def chance(self, probability: float) -> bool:
        return self.weighted((1 - probability, False), (probability, True))

    def odd(self, probability: float) -> bool:
        return self.chance(probability * self.tree.oddity)

    def usually(self, options: Sequence[T], otherwise: float = 0.5) -> T:
        """The first option, unless an odd chance calls for one of the others."""
        share = otherwise * self.tree.oddity
        others = len(options) - 1
        return options[self._index([1 - share] + [share / max(others, 1)] * others)]

    def some(self, name: str, most: int, probability: float) -> list["Choices"]:
        """Parts that can be pruned away one by one."""
        parts = [self.part(name) for _ in range(most)]
        return [part for part in parts if part.chance(probability)]
