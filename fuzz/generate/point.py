"""One point of a nest: what it may read, and how far that reaches beyond the point."""

from dataclasses import dataclass, field

from fuzz.choices import Choices
from fuzz.generate.grids import Domain, Grid
from fuzz.generate.values import INT, Type, Value, anything, grouped, plus

MOST_RADIUS = 3  # of a trial's `radius`

# Each keeps any subscript {i} within an axis of {n} elements. No window reaches further than 8.
BORDERS = [
    "clamp({i}, 0, {n} - 1)",
    "MIN(MAX({i}, 0), {n} - 1)",
    "({i} < 0 ? 0 : {i} >= {n} ? {n} - 1 : {i})",
    "({i} + 8 * {n}) % {n}",
    "({i} % {n} + {n}) % {n}",
    "wrap({i}, {n})",
    "({i} < 0 ? {n} - 1 : {i} >= {n} ? 0 : {i})",
    "mirror({i}, {n})",
    "MIN(__builtin_abs({i}), {n} - 1)",
    "({i} & ({n} - 1))",
]
REMAPS = [
    "{i} / 2",
    "{n} - 1 - {i}",
    "0",
    "{n} - 1",
    "MIN(2 * {i}, {n} - 1)",
    "({i} + t) % {n}",
    "(uint8_t)({i} + 250) % {n}",
    "{table}[{i}]",
]

Offset = int | str  # whoever gives a string sees to the reach


@dataclass
class Reach:
    """The margins of an axis that keep its plain subscripts within the grids."""

    before: int = 0
    after: int = 0
    has_radius: bool = False

    def include(self, offset: int) -> None:
        self.before, self.after = max(self.before, -offset), max(self.after, offset)


@dataclass
class Point:
    domain: Domain
    counters: list[str]  # in their own types
    positions: list[str]  # as ints
    targets: list[Grid]
    sources: list[Grid]
    border: str  # a member of BORDERS, "guard", or nothing
    reaches: list[Reach]
    may_remap: bool
    channel: str = ""  # the counter of a loop over channels
    cursor: str = ""  # a pointer to the first target's element
    row_sum: Value | None = None  # a variable that each row starts afresh
    may_continue: bool = False
    temporaries: list[Value] = field(default_factory=list)
    clauses: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)  # statements around the nest
    after: list[str] = field(default_factory=list)
    row_start: list[str] = field(default_factory=list)  # statements before the innermost loop
    stored: list[Value] = field(default_factory=list)  # the elements that it has written
    label: str = ""  # just after the nest

    def temporary(self, type: Type) -> str:
        name = self.domain.scope.fresh("v")
        self.temporaries.append(anything(name, type))
        return name

    def result(self, type: Type, start: str) -> str:
        name = self.domain.scope.fresh("r")
        self.before.append(f"{type.name} {name} = {start};")
        self.after.append(self.domain.scope.reading(name, self.domain.note(name, type)))
        return name

    def position(self, axis: int) -> Value:
        return Value(self.positions[axis], INT, 0, 9999)

    def _channel(self, choices: Choices, grid: Grid) -> str:
        if self.channel and not grid.cell and grid.channels >= self.targets[0].channels:
            return self.channel
        return str(choices.between(0, grid.channels - 1))

    def _remapped(self, choices: Choices, axis: int) -> str:
        remap, size = choices.pick(REMAPS), self.domain.sizes[axis]
        table = ""
        if "table" in remap:
            table = self.domain.scope.shared("int *{}", f"table{axis}", f"indices({size}, {size})")
        return remap.format(i=self.positions[axis], n=size, table=table)

    def load(self, choices: Choices, grid: Grid, offsets: list[Offset]) -> Value:
        border = choices.pick(BORDERS) if self.border and choices.odd(0.03) else self.border
        subscripts, guards = [], []
        for axis, offset in enumerate(offsets):
            size, moved = self.domain.sizes[axis], plus(self.positions[axis], offset)
            if offset and border == "guard":
                guards.append(f"{moved} >= 0 && {moved} < {size}")
                subscripts.append(moved)
            elif offset and border:
                subscripts.append(border.format(i=grouped(moved), n=size))
            elif not offset and self.may_remap and choices.odd(0.025):
                subscripts.append(self._remapped(choices, axis))
            elif isinstance(offset, str):
                subscripts.append(moved)
            else:
                self.reaches[axis].include(offset)
                subscripts.append(plus(self.counters[axis], offset))
        text = grid.at(subscripts, self._channel(choices, grid))
        return anything(f"({' && '.join(guards)} ? {text} : 1)" if guards else text, grid.type)

    def place(self, choices: Choices, grid: Grid) -> str:
        """The element that this point writes."""
        if self.cursor and grid == self.targets[0]:
            return f"*{self.cursor}"
        subscripts = list(self.counters)
        if self.may_remap and choices.odd(0.08):
            axis, offset = choices.between(0, len(subscripts) - 1), choices.pick([1, -1, 0])
            self.reaches[axis].include(offset)
            subscripts[axis] = (
                plus(subscripts[axis], offset) if offset else self._remapped(choices, axis)
            )
        return grid.at(subscripts, self._channel(choices, grid))
