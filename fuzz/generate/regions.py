"""A region: nests and host statements, usually in a time loop whose grids take turns."""

import re
from dataclasses import replace

from fuzz.choices import Choices
from fuzz.generate.grids import Domain, Grid
from fuzz.generate.nests import nest, tile_clause
from fuzz.generate.process import with_clock

OBSERVE = "observe();"
# The lines with a library call that a `data` promise does not allow without `host`.
PASSES_AN_ARRAY = re.compile(r"^.*(fwrite\(|memcmp\(|snprintf\(\(char)", re.MULTILINE)


def element(choices: Choices, domain: Domain, grid: Grid) -> str:
    forms = ["{} / 2", "0", "{} - 1", "t * 3 % {}"]
    subscripts = [choices.pick(forms).format(size) for size in domain.sizes]
    return grid.at(subscripts, str(choices.between(0, grid.channels - 1)))


def host_statement(choices: Choices, domain: Domain, grids: list[Grid]) -> list[str]:
    grid = choices.pick(grids)
    a, b = element(choices, domain, grid), element(choices, domain, choices.pick(grids))
    twin = choices.pick([other for other in grids if other.count == grid.count])
    size = f"{grid.count} / {choices.pick([1, 3])} * sizeof({grid.type.name})"
    forms = [
        domain.note(a, grid.type),
        f"{a} = t + 1;",
        f"{a} = {a} / 2 + 1;",
        f"{a} = {b} > 0;",
        f"if ({a} > {b}) {{ {domain.note('t', grid.type)} }}",
        f"for (int m = 0; m < 3; m++) {a} = {a} / 2 + m;",
        f"{domain.memmove}({grid.block}, {twin.block}, {size});",
        f"__builtin_memset({grid.block}, 0, {size});",
        "remember(t);",
        OBSERVE,
        f"{a} = rand() % 9;",
        f'{{ char text[24]; snprintf(text, 24, "%d", t); {a} = strlen(text); }}',
        f'fprintf(log_file, "step %d", t), fwrite({grid.block}, 1, {size}, log_file);',
    ]
    if not grid.type.is_floating:  # the bytes of a NaN may differ
        forms += [
            f"{a} = memcmp({grid.block}, {twin.block}, {size}) > 0;",
            f'snprintf((char *)&{a}, sizeof {a}, "%d", t);',
        ]
    test = choices.pick(["", " && t % 3 == 1", " && t == 4"])
    return [f"if ({domain.sizes[0]} > 0{test}) {{", choices.pick(forms), "}"]


def take_turns(choices: Choices, domain: Domain, ring: list[Grid]) -> tuple[list[Grid], list[str]]:
    """Returns the ring as a step sees it, oldest grid first, and the statements that end a step."""
    first, count = ring[0], len(ring)
    kind = choices.weighted((5, "swap"), (3, "subscript"), (choices.tree.oddity, "copy"))
    if kind == "copy" or (kind == "swap" and first.layout == "static"):
        size = f"{first.count} * sizeof({first.type.name})"
        return ring, [f"{domain.memmove}({ring[-1].block}, {first.block}, {size});"]
    names = [grid.name for grid in ring]
    if kind == "swap":
        moves = [f"{a} = {b};" for a, b in zip(names, [*names[1:], "held"], strict=True)]
        return ring, [f"{first.declarator.format('held')} = {first.name};", *moves]
    declarator = first.declarator.format(f"{{}}[{count}]")
    domain.scope.declare(declarator, "u", f"{{{', '.join(names)}}}", is_local=True)
    return [replace(grid, name=f"u[(t + {at}) % {count}]") for at, grid in enumerate(ring)], []


def _step(choices: Choices, domain: Domain, grids: list[Grid], ring: int, whole: bool) -> list[str]:
    """The nests of a step, the first of which writes the oldest grid from the newest."""
    oddity = choices.tree.oddity
    targets, sources = grids[:1], [*grids[ring - 1 : 0 : -1], *grids[ring:]]
    lines: list[str] = []
    for part in [choices.part("first"), *choices.some("nest", 3, 0.02 + 0.1 * oddity)]:
        if lines:
            written = targets[0]
            targets = [part.pick(grids)]
            sources = [grid for grid in dict.fromkeys([written, *grids]) if grid not in targets]
        if len(sources) > 1 and part.odd(0.15):
            targets, sources = [*targets, sources[-1]], sources[:-1]
        lines += nest(part, domain, targets, sources, whole)
        for host in part.some("host", 2, 0.12):
            lines += host_statement(host, domain, grids)
    return lines


def region(choices: Choices, domain: Domain, ring: int, scratch: Grid | None) -> list[str]:
    """The first `ring` grids of the domain are alike."""
    grids, ending = list(domain.grids), list[str]()
    is_timed, whole = choices.chance(0.95 - 0.3 * choices.tree.oddity), not choices.odd(0.2)
    if is_timed:
        grids[:ring], ending = take_turns(choices.part("turns"), domain, grids[:ring])
    lines = _step(choices.part("step"), domain, grids, ring, whole) + ending
    if domain.process.has_clock:
        lines = with_clock(domain.scope, " * ".join(domain.sizes), lines, whole)
    if is_timed and choices.odd(0.08):
        tested = element(choices.part("exit"), domain, grids[0])
        lines.append(f"if (t > 2 && {domain.sizes[0]} > 0 && {tested} > 0) break;")
    lines = ["for (t = 0; t < steps; t++) {" if is_timed else "{", *lines, "}"]
    return with_pragma(choices, domain, lines, scratch) if whole else lines


def with_pragma(
    choices: Choices, domain: Domain, lines: list[str], scratch: Grid | None
) -> list[str]:
    clauses, before, after = ["#pragma stencil"], [], []
    if choices.chance(0.05):
        clauses.append(tile_clause(choices.part("tile"), domain.rank))
    keeps_promises = domain.process.keeps_promises and not domain.gives_up
    if scratch and keeps_promises:
        clauses.append(f"scratch({scratch.block}[0 : {scratch.count}])")
        after.append(f"forget({scratch.block});")
    if choices.chance(0.15) and keeps_promises:
        kept = [grid for grid in domain.grids if choices.chance(0.8)] or domain.grids
        sections = ", ".join(f"{grid.block}[0 : {grid.count}]" for grid in kept)
        data = f"data({sections})"
        host = choices.pick(["host", f"host({sections})", f"host(read : {sections})"])
        if choices.chance(0.3):
            before, after = (
                [f"#pragma stencil enter {data}"],
                [f"#pragma stencil exit {data}", *after],
            )
        else:
            clauses.append(data)
        text = "\n".join(lines).replace(OBSERVE, f"#pragma stencil {host}\n{OBSERVE}")
        lines = PASSES_AN_ARRAY.sub(r"#pragma stencil host\n\g<0>", text).split("\n")
    return [*before, " ".join(clauses), *lines, *after]
