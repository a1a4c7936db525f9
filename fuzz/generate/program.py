"""A whole program: one function with a region, called for trials of many sizes."""

import math
import re
from dataclasses import dataclass

from fuzz.choices import Choices
from fuzz.generate import fields, grids, sequences, solvers
from fuzz.generate.grids import Domain, Grid
from fuzz.generate.nests import END, START
from fuzz.generate.point import MOST_RADIUS
from fuzz.generate.process import MAPPED_TWICE, Process, State, draw_process, draw_state
from fuzz.generate.regions import region
from fuzz.generate.scope import UNREAD, Scope

MOST_STEPS, MOST_SOLVER_STEPS = 14, 70
MOST_UPDATES = 250_000  # of a trial

# The least and the greatest size of each axis, for each rank. Only the first may be empty.
SHAPES = {
    1: [[(20, 70)], [(0, 9)], [(250, 1100)], [(2000, 9000)]],
    2: [
        [(12, 24), (20, 70)],
        [(0, 5), (1, 6)],
        [(5, 22), (257, 600)],
        [(60, 300), (11, 70)],
        [(33, 70), (60, 140)],
    ],
    3: [
        [(10, 14), (10, 14), (11, 40)],
        [(0, 4), (1, 4), (1, 5)],
        [(4, 11), (4, 11), (257, 290)],
        [(33, 80), (4, 12), (11, 36)],
        [(9, 20), (17, 40), (33, 70)],
    ],
}


@dataclass(frozen=True)
class Program:
    text: str
    nests: list[range]  # the lines of each
    process: Process
    states: list[State]  # of each trial
    has_guard: bool
    is_solver: bool

    @property
    def has_approx(self) -> bool:
        return " approx" in self.text

    @property
    def drops_results(self) -> bool:
        return UNREAD in self.text

    @property
    def has_two_files(self) -> bool:
        """Its text gives either, under FIRST_FILE or SECOND_FILE, and otherwise both."""
        return "FIRST_FILE" in self.text

    @property
    def converts_and_back(self) -> bool:
        """LLVM may find that integers give the same value, and so never round."""
        return bool(re.search(r"to_int\(.*\((double|float)\)", self.text))


def _sizes(choices: Choices, shapes: list[list[tuple[int, int]]], shape: int) -> list[int]:
    return [choices.between(*limits) for limits in shapes[shape % len(shapes)]]


def _trial(choices: Choices, domain: Domain, sizes: list[int], overlap: float, steps: int) -> str:
    sizes = [*sizes[:-1], max(sizes[-1], domain.least_width)]
    points = max(math.prod(sizes), 1)
    pads = [0, 1, 3, 16, 0]
    if domain.is_flat and domain.least_width == 1:
        pads += [-1] * choices.odd(0.4)
    shifts = [0, 1, 2, sizes[-1], points // 2, points - 1, points]
    arguments = [
        *([] if domain.is_constant else sizes),
        choices.pick(pads),
        choices.pick(shifts) if overlap and choices.chance(overlap) else -1,
        steps or min(choices.between(1, MOST_STEPS), max(MOST_UPDATES // points, 3)),
        choices.between(0, MOST_RADIUS),
        choices.between(0, 999),
    ]
    return f"trial({', '.join(map(str, arguments))});"


def _add_grids(choices: Choices, domain: Domain, ring: int, overlaps: bool) -> Grid | None:
    """Returns one that no other overlaps, if there is one beside the ring."""
    design = grids.design(choices.part("design"), domain)
    order = list("abc"[:ring])
    if choices.chance(0.5):
        order.reverse()
    for name in order:
        within = domain.grids[0] if overlaps and name == order[1] else None
        domain.grids.append(grids.allocate(domain, design, f"{name}0", within))
    domain.grids.sort(key=lambda grid: grid.block)
    for part in choices.some("grid", 2, 0.3):
        own = grids.design(part, domain) if part.odd(0.6) else design
        domain.grids.append(grids.allocate(domain, own, domain.scope.fresh("g")))
    return domain.grids[-1] if len(domain.grids) > ring else None


def _sequence(choices: Choices, domain: Domain) -> tuple[list[str], bool]:
    design, overlaps = grids.design(choices.part("design"), domain, True), choices.chance(0.2)
    for name in sequences.NAMES:
        within = domain.grids[0] if overlaps and name == sequences.NAMES[2] else None
        domain.grids.append(grids.allocate(domain, design, name, within))
    return sequences.sequence(choices.part("region"), domain), overlaps


def _fields(choices: Choices, part: Choices, domain: Domain) -> tuple[list[str], bool]:
    design = grids.design(choices.part("design"), domain, is_real=True)
    ring, overlaps = part.pick([1, 2, 3]), part.chance(0.15) or "twice" in domain.process.kinds
    for index, name in enumerate(["a0", "b0", "c0", "d0"][: max(ring, part.between(2, 4))]):
        is_own = index >= max(ring, 2) and part.chance(0.3)
        own = grids.design(part.part("design"), domain, is_real=True) if is_own else design
        within = domain.grids[0] if overlaps and index == 1 else None
        domain.grids.append(grids.allocate(domain, own, name, within))
    return fields.time_loop(choices.part("region"), domain, ring), overlaps


def _body(
    choices: Choices, part: Choices, domain: Domain, is_solver: bool
) -> tuple[list[str], bool]:
    """Returns the region, and whether its grids may overlap."""
    if is_solver:
        design = grids.design(choices.part("design"), domain, is_real=True)
        domain.grids += [grids.allocate(domain, design, name) for name in ("a0", "b0", "gain")]
        return solvers.solver(choices.part("region"), domain), False
    ring, overlaps = part.usually([2, 3], 0.2), part.chance(0.35) or "twice" in domain.process.kinds
    domain.scope.restricts = not overlaps and choices.part("restrict").chance(0.4)
    spare = _add_grids(choices.part("grids"), domain, ring, overlaps)
    return region(choices.part("region"), domain, ring, spare if part.odd(0.25) else None), overlaps


def _indented(lines: list[str]) -> list[str]:
    depth, result = 0, []
    for line in lines:
        depth -= line.startswith("}")
        result.append(line if line.startswith("#") else "  " * depth + line)
        depth += line.endswith("{")
    return result


def generate(
    choices: Choices,
    oddity: float | None,
    process_share: float,
    solver_share: float,
    fields_share: float,
) -> Program:
    has_fields = choices.part("fields").chance(fields_share)
    is_solver = choices.part("solver").chance(solver_share) and not has_fields
    process = draw_process(choices.part("process"), process_share)
    drawn = choices.part("oddity").weighted((5, 1.0), (2, 0.5), (3, 0.1))
    choices.tree.oddity = drawn if oddity is None else oddity
    scope, part = Scope(choices.part("scope")), choices.part("domain")
    rank = part.weighted((6, 2), (0 if has_fields else 1, 1), (3, 3))
    names = [f"n{axis}" for axis in range(rank)]
    is_sequence = is_solver and rank == 2 and choices.part("sequence").chance(0.5)
    shapes = sequences.SHAPES if is_sequence else (solvers.SHAPES if is_solver else SHAPES)[rank]
    shapes = fields.SHAPES[rank] if has_fields else shapes
    constants = _sizes(part, shapes, part.pick([0, 2, 3])) if part.odd(0.12) else []
    if constants:
        pairs = zip(names, constants, strict=True)
        scope.definitions.append(f"enum {{ {', '.join(f'{n} = {size}' for n, size in pairs)} }};")
        domain = Domain(scope, names, True, process)
    else:
        sizes = [scope.declare("int {}", name, f"size_{name}") for name in names]
        domain = Domain(scope, sizes, False, process)

    if has_fields:
        body, overlaps = _fields(choices, part, domain)
    elif is_sequence:
        body, overlaps = _sequence(choices.part("steps"), domain)
    else:
        body, overlaps = _body(choices, part, domain, is_solver)
    trials, states = list[str](), list[State]()
    for shape in range(3 if has_fields else 4 if constants or is_solver else 7):
        if (trial := choices.part("trial")).chance(0.999):
            state = draw_state(trial.part("state"), process, " ".join(scope.functions + body))
            overlap = 0.8 if state.sharing == MAPPED_TWICE else 0.35 * overlaps
            steps = trial.between(20, MOST_SOLVER_STEPS) if is_solver else 0
            steps = trial.between(9, 18) if has_fields else steps
            call = _trial(trial, domain, constants or _sizes(trial, shapes, shape), overlap, steps)
            trials += [*(state.prefix() or ["UNDER(0)"] * domain.gives_up), call]
            states.append(state)

    parameters = [] if constants else [f"size_{name}" for name in names]
    parameters += ["pad", "shift", "steps", "radius", "seed"]
    signature = f"static APART void trial({', '.join(f'int {name}' for name in parameters)}) {{"
    opening = [signature, "begin(seed);", "int t = 0;", *scope.setup, "enter();"]
    # In a file that reads errno or the flags, no result waits.
    function = [*opening, *body, "leave(0, 0);" if is_solver else "LEAVE();", "finish();", "}"]
    main = ["int main(void) {", *trials, "return 0;", "}"]
    own = ["#ifndef SECOND_FILE", *function, *main, "#endif"]
    lines = _indented(['#include "harness.h"', *scope.preamble(body), *own])
    starts, ends = ([n for n, line in enumerate(lines, 1) if mark in line] for mark in (START, END))
    nests = list(map(range, starts, ends))
    return Program("\n".join(lines) + "\n", nests, process, states, domain.has_guard, is_solver)
