"""Arrays over the program's domain, in each layout. All are views of a block that just fits."""

from dataclasses import dataclass, field, replace

from fuzz.choices import Choices
from fuzz.generate import values
from fuzz.generate.process import Process
from fuzz.generate.scope import Scope
from fuzz.generate.values import Type, grouped

TYPES = [
    (10, values.FLOAT),
    (8, values.DOUBLE),
    (4, values.BYTE),
    *((1, type) for type in values.INTEGERS),
    (0.5, values.HALF),
    (0.2, values.EXTENDED),
]


@dataclass
class Domain:
    """What all nests of a program share."""

    scope: Scope
    sizes: list[str]
    is_constant: bool
    process: Process
    grids: list["Grid"] = field(default_factory=list)
    least_width: int = 1
    has_guard: bool = False  # whether any point compares, or does something only at times
    gives_up: bool = False  # whether any point may end its trial

    @property
    def rank(self) -> int:
        return len(self.sizes)

    @property
    def is_flat(self) -> bool:
        return all(grid.layout == "flat" for grid in self.grids)

    @property
    def radius(self) -> str:
        """A small number that is known only at run time."""
        return self.scope.shared("int {}", "reach", "radius")

    @property
    def memmove(self) -> str:
        """The library's cannot know that two mappings overlap."""
        return "move" if "twice" in self.process.kinds else "__builtin_memmove"

    def array(self, type: Type, name: str, count: str) -> str:
        return self.scope.shared(f"{type.name} *{{}}", name, f"array({type.kind}, {count})")

    def note(self, text: str, type: Type) -> str:
        """A statement that makes a value part of the output."""
        if type.is_floating:
            notes = self.array(values.DOUBLE, "notes", "127")
            return f"{notes}[(t * 8 + {self.scope.fresh('')}) % 127] = {text};"
        mark = f"{self.array(values.SIZE, 'marks', '4')}[{int(self.scope.fresh('')) % 4}]"
        return f"{mark} = {mark} * 31 + {text};"


@dataclass(frozen=True)
class Grid:
    type: Type
    layout: str
    pitches: tuple[str, ...]  # of each axis but the slowest
    count: str  # of the block's elements
    channels: int = 1
    cell: str = ""  # the struct of its channels, if they are not subscripted
    spelling: str = ""
    name: str = ""
    block: str = ""

    @property
    def element(self) -> str:
        return self.cell or self.type.name

    @property
    def has_dense_rows(self) -> bool:
        return self.layout != "transposed" and self.channels == 1

    @property
    def declarator(self) -> str:
        if self.layout in ("vla", "static"):
            return f"{self.element} (*{{}}){''.join(f'[{pitch}]' for pitch in self.pitches)}"
        return f"{self.element} {'*' * (len(self.pitches) + 1 if self.layout == 'rows' else 1)}{{}}"

    def at(self, subscripts: list[str], channel: str = "0") -> str:
        if self.layout == "transposed":
            subscripts = subscripts[::-1]
        if self.layout in ("flat", "transposed"):
            index = self.spelling.replace("at", "") + grouped(subscripts[0])
            for pitch, subscript in zip(self.pitches, subscripts[1:], strict=True):
                if self.spelling == "at":
                    index = f"at({index}, {pitch}, {subscript})"
                else:
                    index = f"({index} * {pitch} + {grouped(subscript)})"
            if self.channels > 1 and not self.cell:
                index = f"{index} * {self.channels} + {channel}"
            subscripts = [index]
        text = self.name + "".join(f"[{subscript}]" for subscript in subscripts)
        return f"{text}.f{channel}" if self.cell else text


def design(choices: Choices, domain: Domain, is_real: bool = False) -> Grid:
    """The type and layout of a family of grids."""
    scope, type = domain.scope, choices.weighted(*TYPES[: 2 if is_real else None])
    layouts = [(6, "flat"), (2, "vla"), (2, "rows"), (choices.tree.oddity / 2, "transposed")]
    layout = choices.weighted(*layouts[: 4 if domain.rank > 1 else 1])
    if domain.is_constant and choices.chance(0.6):
        layout = "static"
    sizes = domain.sizes[::-1] if layout == "transposed" else domain.sizes
    pitches, count = [], sizes[0]
    for size in sizes[1:]:
        pitch = size
        if layout != "static" and choices.chance(0.5):
            pitch = scope.declare("int {}", scope.fresh("pitch"), f"MAX({size} + pad, 1)")
        pitches.append(pitch)
        count = f"({count} - 1) * {pitch} + {size}" if pitch != size else f"({count}) * {size}"
    channels = choices.usually([1, 2, 3, 4], 0.2) if layout != "static" else 1
    cell = ""
    if channels > 1:
        count = f"({count}) * {channels}"
        if layout in ("vla", "rows") or choices.chance(0.4):
            cell = f"struct {scope.fresh('cell')}"
            members = ", ".join(f"f{channel}" for channel in range(channels))
            scope.definitions.append(f"{cell} {{ {type.name} {members}; }};")
    spelling = choices.usually(["", "(size_t)", "(long)", "(unsigned)", "at"])
    count = scope.declare("int {}", scope.fresh("count"), f"MAX({count}, 0)")
    return Grid(type, layout, tuple(pitches), count, channels, cell, spelling)


def allocate(domain: Domain, design: Grid, name: str, within: Grid | None = None) -> Grid:
    """A grid of a family. Unless the trial's `shift` is negative, it overlaps `within`."""
    scope, type, pointer = domain.scope, design.type, f"{design.type.name} *{{}}"
    if design.layout == "static":
        extents = "".join(f"[{size}]" for size in domain.sizes)
        scope.definitions.append(f"static {type.name} {name}{extents};")
        memory = f"adopt({type.kind}, {name}, {design.count})"
        return replace(design, name=name, block=scope.declare(pointer, f"{name}_block", memory))

    shift = "shift" if design.channels == 1 else f"shift * {design.channels}"
    memory = f"array({type.kind}, {design.count} + MAX({shift}, 0))"
    if within:
        block = within.block
        if "twice" in domain.process.kinds:
            block = f"({type.name} *)again({block}, 1)"
        memory = f"shift < 0 ? array({type.kind}, {design.count}) : {block} + {shift}"
    view = block = scope.declare(pointer, f"{name}_block", memory)
    if design.layout == "rows":
        rows, size = domain.sizes[0], f"sizeof({design.element})"
        if domain.rank == 3:
            rows = f"({rows} - 1) * {design.pitches[0]} + {domain.sizes[1]}"
        lengths = f"{design.pitches[-1]} * {size}, {domain.sizes[-1]} * {size}"
        view = f"rows({type.kind}, {block}, {rows}, {lengths})"
        if domain.rank == 3:
            view = f"planes({view}, {domain.sizes[0]}, {design.pitches[0]})"
    name = scope.declare(design.declarator, name, f"(void *){view}", design.layout == "vla")
    return replace(design, name=name, block=block)
