"""A nest: its body first, and then loops whose margins keep that body within the grids."""

import re
from dataclasses import replace

from fuzz.choices import Choices
from fuzz.generate import statements
from fuzz.generate.expressions import expression
from fuzz.generate.grids import Domain, Grid
from fuzz.generate.loops import FOOTERS, Loop, choose_loop, margins, with_cursor
from fuzz.generate.point import BORDERS, Point, Reach
from fuzz.generate.values import DOUBLE, FLOAT, INT, Value, anything, convert

START, END = "/* nest */", "/* end of nest */"
WIDEST_REACH = 11
JUMP = re.compile(r"\b(break|goto|give_up)\b")
GUARD = re.compile(r"\?|&&|\|\||\b(if|for|switch|MIN|MAX|to_int|__builtin_f(min|max)[fl]?) ?\(")


def tile_clause(choices: Choices, rank: int) -> str:
    sizes = [choices.pick([4, 1, 2, 3, 8, 16, 5]) for _ in range(rank - 1)]
    return f"tile({', '.join(map(str, [*sizes, choices.pick([16, 1, 7, 32, 64, 100])]))})"


def _bounds(choices: Choices, point: Point, wraps_rows: bool) -> list[tuple[str, str]]:
    domain, reaches = point.domain, point.reaches
    if wraps_rows:
        # A subscript beyond the end of its row is in the next one.
        domain.least_width = WIDEST_REACH
        reaches[-1] = Reach()
        reaches[-2].before += 1
        reaches[-2].after += 1
    bounds = []
    for size, reach in zip(domain.sizes, reaches, strict=True):
        before, after = (choices.weighted((8, 0), (1, 1), (0.5, 3)) for _ in range(2))
        radius = domain.radius if reach.has_radius else ""
        bounds.append(margins(size, reach.before + before, reach.after + after, radius))
    if choices.chance(0.04):
        axis = choices.between(0, domain.rank - 1)
        bounds[axis] = (f"{bounds[axis][0]} + t / 5", f"{bounds[axis][1]} - t % 7 / 6")
    return bounds


def _row_code(choices: Choices, point: Point, axis: int) -> tuple[list[str], list[str]]:
    """Statements before and after the innermost loop, which is over the last axis."""
    domain, scope = point.domain, point.domain.scope
    kind, type = choices.pick(["load", "sum", "scratch"]), choices.pick([FLOAT, DOUBLE, INT])
    name, position = scope.fresh("row"), point.positions[axis]
    if kind == "scratch":
        size, counter = domain.sizes[-1], point.counters[-1]
        row = domain.array(type, name, size)
        own = replace(point, counters=[*point.counters], border=BORDERS[0], channel="")
        value = convert(expression(choices.part("value"), own, type, 1), type)
        index = f"clamp({point.positions[-1]} + {choices.between(-1, 1)}, 0, {size} - 1)"
        point.temporaries.append(anything(f"{row}[{index}]", type))
        first = choices.usually(["0", "1"], 0.15)  # from 1, it is not wholly written
        header = f"for (int {counter} = {first}; {counter} < {size}; {counter}++)"
        return [header, f"  {row}[{counter}] = {value};"], []
    line = domain.array(type, f"{name}s", domain.sizes[axis])
    if kind == "load":
        point.temporaries.append(anything(name, type))
        return [f"{type.name} {name} = {line}[{position}];"], []
    point.row_sum = Value(name, DOUBLE)
    return [f"double {name} = 0;"], [f"{line}[{position}] = {convert(point.row_sum, type)};"]


def _reshape(choices: Choices, loops: list[Loop], bounds: list[tuple[str, str]]) -> None:
    """Makes the innermost loop depend on the one around it."""
    outer, (low, high) = loops[-2].position, bounds[-1]
    kind = choices.pick(["red-black", "lower", "upper"])
    if kind == "red-black":
        bounds[-1] = (f"{low} + ({outer} + t) % 2", high)
        loops[-1] = replace(loops[-1], step=2)
    else:
        lower = (low, f"MIN({high}, {outer} + 1)")
        bounds[-1] = lower if kind == "lower" else (f"MAX({low}, {outer})", high)


def _with_simd(choices: Choices, loop: Loop, lines: list[str]) -> list[str]:
    """With a safe length of one, the directive is true of any loop that has no jumps."""
    is_allowed = loop.form == "up" and not loop.is_outliving and not JUMP.search(" ".join(lines))
    return ["#pragma omp simd safelen(1)"] * (choices.odd(0.1) and is_allowed) + lines


def nest(
    choices: Choices, domain: Domain, targets: list[Grid], sources: list[Grid], in_region: bool
) -> list[str]:
    rank, scope, target = domain.rank, domain.scope, targets[0]
    wraps_rows = rank > 1 and domain.is_flat and choices.chance(0.1)
    is_reversed = choices.chance(0.08)
    loops = [
        choose_loop(choices.part("loop"), counter, wraps_rows, is_reversed)
        for counter in "ijk"[:rank]
    ]
    shape = choices.usually(["box", "face", "turned", "reshaped", "rows", "cursor"], 0.45)
    if (rank == 1 and shape != "cursor") or (shape == "cursor" and not target.has_dense_rows):
        shape = "box"
    face = choices.between(0, rank - 1) if shape == "face" else -1
    if shape in ("face", "cursor"):
        loops[face] = Loop(loops[face].counter, INT, "up", 1, False)
    if choices.odd(0.14):
        sources = [target, *sources] if choices.chance(0.5) else [*sources, target]
    border = choices.pick([*BORDERS, "guard", "guard"]) if choices.odd(0.35) else ""

    point = Point(
        domain,
        [loop.counter for loop in loops],
        [loop.position for loop in loops],
        targets,
        sources,
        border,
        [Reach() for _ in loops],
        may_remap=not wraps_rows,
        channel="c" if target.channels > 1 and not target.cell and choices.chance(0.7) else "",
        may_continue=all(loop.form not in FOOTERS for loop in loops),
    )
    opening, closing = (
        _row_code(choices.part("row"), point, rank - 2) if shape == "rows" else ([], [])
    )
    point.cursor = "cursor" if shape == "cursor" else ""
    lines = statements.body(choices.part("body"), point)
    domain.has_guard |= bool(GUARD.search(" ".join([*opening[1:], *lines, *closing])))
    if point.channel:
        lines = [f"for (int c = 0; c < {target.channels}; c++) {{", *lines, "}"]
    if point.channel or opening:
        point.clauses = [clause for clause in point.clauses if clause != "independent"]

    bounds = _bounds(choices.part("bounds"), point, wraps_rows)
    if shape == "reshaped":
        _reshape(choices, loops, bounds)
    order = [axis for axis in range(rank) if axis != face]
    for axis in order if shape == "turned" else order[::-1]:
        if axis == rank - 1 and shape == "cursor":
            start = f"{target.type.name} *cursor = &{target.at(point.counters)};"
            lines = with_cursor(lines, loops[axis].counter, *bounds[axis], start)
        else:
            lines = loops[axis].around(lines, *bounds[axis])
            if axis == rank - 1 and shape != "turned":
                lines = _with_simd(choices.part("simd"), loops[axis], lines)
        if axis == rank - 1:
            lines = [*point.row_start, *opening, *lines, *closing]
        if loops[axis].is_outliving:
            point.before.append(f"{loops[axis].type.name} {loops[axis].counter} = 77;")
            point.after.append(domain.note(loops[axis].counter, loops[axis].type))

    if choices.chance(0.08):
        point.clauses.append(tile_clause(choices.part("tile"), rank))
    if choices.odd(0.02):
        point.clauses.append("if(t != 1)")
    if choices.odd(0.05) and not re.search("__builtin_(sin|exp)", " ".join(lines)):
        point.clauses.append("approx")  # which allows nothing here
    if point.clauses or not in_region:
        if not lines[0].startswith("for"):
            lines = ["{", *lines, "}"]
        lines.insert(0, " ".join(["#pragma stencil", *dict.fromkeys(point.clauses)]))
    opening = ["{"]
    if shape == "face":
        low, high = bounds[face]
        place = choices.pick([low, f"{high} - 1"])
        opening = [f"if ({low} < {high}) {{", f"int {loops[face].counter} = {place};"]
    label = [f"{point.label}:;"] if point.label else []
    lines = [*opening, *point.before, START, *lines, END, *label, *point.after, "}"]
    if not (choices.odd(0.25) or (scope.wants_two_files and choices.part("file").chance(0.8))):
        return lines
    if choices.chance(0.6):
        lines = ["return;" if line == f"goto {point.label};" else line for line in lines]
    return [scope.call(lines[1:-1] if shape != "face" else lines)]
