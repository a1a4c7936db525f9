"""The state of the process around a region, as harness/process.h sets it up."""

from dataclasses import asdict, dataclass

from fuzz.choices import Choices
from fuzz.generate.scope import Scope

# The values of fenv.h, and of enum sharing.
INVALID, DIVISION_BY_ZERO, OVERFLOW, UNDERFLOW, INEXACT = 1, 4, 8, 16, 32
DOWNWARD, UPWARD, TOWARDS_ZERO = 0x400, 0x800, 0xC00
SHARED, MAPPED_TWICE = 1, 2

KINDS = ["rounding", "traps", "timer", "shared", "twice", "names"]
OWN_NAMES = ["round", "floor", "exp", "j0", "cbrt", "abs"]


@dataclass(frozen=True)
class Process:
    """What a program's trials may ask for."""

    kinds: frozenset[str] = frozenset()
    own_names: tuple[str, ...] = ()

    @property
    def has_clock(self) -> bool:
        return bool(self.kinds & {"traps", "timer"})

    @property
    def keeps_promises(self) -> bool:
        """Whether it may have `data` and `scratch`, which waive handlers and second addresses."""
        return not self.has_clock and "twice" not in self.kinds


@dataclass(frozen=True)
class State:
    """Of one trial: a struct process."""

    rounding: int = 0
    traps: int = 0
    tick: int = 0
    jump: int = 0
    sharing: int = 0

    def prefix(self) -> list[str]:
        members = [f".{name} = {value}" for name, value in asdict(self).items() if value]
        return [f"UNDER({', '.join(members)})"] if members else []


def draw_process(choices: Choices, share: float) -> Process:
    if not choices.chance(share):
        return Process()
    kinds = {choices.pick(KINDS), *(kind for kind in KINDS if choices.chance(0.12))}
    names = {choices.pick(OWN_NAMES), *(name for name in OWN_NAMES if choices.chance(0.2))}
    return Process(frozenset(kinds), tuple(sorted(names)) if "names" in kinds else ())


def draw_state(choices: Choices, process: Process, text: str) -> State:
    """`text` is the program's."""
    kinds = {kind for kind in KINDS if choices.chance(0.75) and kind in process.kinds}
    # Rounding down shows the sign of a zero in a sum, which fmin, fmax and `reduction` leave open.
    hides_zeros = not any(word in text for word in ("fmin", "fmax", "reduction("))
    rounding = choices.pick([UPWARD, TOWARDS_ZERO, *[DOWNWARD] * hides_zeros])
    usual = INVALID | DIVISION_BY_ZERO | OVERFLOW
    traps = choices.pick([usual, usual, DIVISION_BY_ZERO, INVALID, usual | UNDERFLOW, INEXACT])
    tick, jump = choices.pick([20, 5, 100, 400]), choices.pick([0, 0, 1, 2, 5])
    return State(
        rounding if "rounding" in kinds else 0,
        traps if "traps" in kinds else 0,
        tick if "timer" in kinds else 0,
        jump if "timer" in kinds else 0,
        MAPPED_TWICE if "twice" in kinds else SHARED if "shared" in kinds else 0,
    )


def with_clock(scope: Scope, count: str, step: list[str], in_region: bool) -> list[str]:
    """Puts the statements of a step between those of the clock."""
    cells = scope.declare("int {}", "cells", count)
    clock = scope.declare("long *{}", "clock_cells", f"wind_clock({cells})")
    # Through a pointer that clang cannot follow, so that it keeps these stores in their order.
    finished = scope.declare("long *{}", "finished", f"again({clock}, 0)")
    loop = [*["#pragma stencil"] * (not in_region), f"for (int m = 0; m < {cells}; m++)"]
    early, late = f"  {clock}[m] += 1;", f"  {clock}[{cells} + m] = {clock}[m];"
    return [*loop, early, *step, *loop, late, f"{finished}[2 * {cells}] = t + 1;"]
