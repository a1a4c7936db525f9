"""A time loop of several plain sweeps over several fields, which a GPU may fuse as a sequence.

Some fields take turns and others are updated in place. Between the sweeps are loops that fill a
face, sources and probes.
"""

from fuzz.choices import Choices
from fuzz.generate import regions
from fuzz.generate.grids import Domain, Grid
from fuzz.generate.nests import END, START
from fuzz.generate.process import with_clock
from fuzz.generate.solvers import faces

SHAPES = {
    2: [[(30, 70), (30, 70)], [(25, 50), (250, 290)], [(8, 12), (8, 12)]],
    3: [[(14, 24), (14, 24), (26, 40)], [(5, 9), (30, 44), (14, 20)]],
}
BORDERS = ["clamp({i}, 0, {n} - 1)", "wrap({i}, {n})", "mirror({i}, {n})"]
Margins = list[tuple[int, int]]


def _channel(choices: Choices, grid: Grid) -> str:
    return str(choices.between(0, grid.channels - 1))


def _neighbour(choices: Choices, domain: Domain, grid: Grid, margins: Margins, border: str) -> str:
    subscripts = list("ijk"[: domain.rank])
    for _ in range(choices.weighted((5, 1), (1, 0), (1, 2))):
        axis = choices.between(0, domain.rank - 1)
        low, high = (1, 1) if border else margins[axis]
        moved = f"{'ijk'[axis]} + {choices.between(-low, high)}"
        subscripts[axis] = (border or "{i}").format(i=moved, n=domain.sizes[axis])
    return grid.at(subscripts, _channel(choices, grid))


def _sweep(choices: Choices, domain: Domain, targets: list[Grid], sources: list[Grid]) -> list[str]:
    here, reach = list("ijk"[: domain.rank]), choices.weighted((5, 1), (1, 2))
    border = choices.pick(BORDERS) if choices.chance(0.15) else ""
    margins = [(choices.between(0, reach), choices.between(0, reach)) for _ in here]
    factors = ["0.25f", "0.125f", "-0.25f", "(t % 5 * 0.0625f)", f"(0.001f * {here[0]})"]
    if choices.chance(0.3):
        table = domain.array(targets[0].type, "weights", f"MAX({domain.sizes[-1]}, 0)")
        factors.append(f"0.25f * {table}[{here[-1]}]")
    body = []
    for target in targets:
        terms = [
            f"{choices.pick(factors)} * {_neighbour(choices, domain, source, margins, border)}"
            for source in (choices.pick(sources) for _ in range(choices.between(1, 4)))
        ]
        own = target.at(here, _channel(choices, target))
        line = f"{own} {choices.pick(['=', '+=', '-='])} {' + '.join(terms)};"
        if choices.chance(0.15):
            tests = [f"{sources[0].at(here)} > 0.3f", f"({' + '.join(here)}) % 2", "i > 3"]
            line = f"if ({choices.pick(tests)}) {line}"
            domain.has_guard = True
        body.append(line)
    for counter, size, (low, high) in reversed(list(zip(here, domain.sizes, margins, strict=True))):
        body = [f"for (int {counter} = {low}; {counter} < {size} - {high}; {counter}++) {{", *body]
        body.append("}")
    return [START, *body, END]


def _touch(choices: Choices, domain: Domain, grids: list[Grid]) -> str:
    grid = choices.pick(grids)
    a, b = (regions.element(choices, domain, each) for each in (grid, choices.pick(grids)))
    return choices.pick([f"{a} += 1.0f / (t + 1);", domain.note(a, grid.type), f"{a} = {b} / 2;"])


def time_loop(choices: Choices, domain: Domain, ring: int) -> list[str]:
    """The first `ring` grids of the domain are alike, and take turns unless that is one."""
    grids, step, ending = list(domain.grids), list[str](), list[str]()
    if ring > 1:
        grids[:ring], ending = regions.take_turns(choices.part("turns"), domain, grids[:ring])
    for part in [choices.part("first"), *choices.some("sweep", 2, 0.5)]:
        targets = [part.pick(grids) if step else grids[0]]
        sources = [grid for grid in grids if grid not in targets]
        if len(sources) > 1 and part.chance(0.25):
            targets.append(sources.pop())
        lines = _sweep(part, domain, targets, sources)
        step += [domain.scope.call(lines)] if part.chance(0.4) else lines
        for face in part.some("faces", 2, 0.15):
            step += faces(face, domain, face.pick(grids))
        step += [_touch(host, domain, grids) for host in part.some("touch", 2, 0.2)]
        for host in part.some("host", 1, 0.05):
            step += regions.host_statement(host, domain, grids)
    step += ending
    if domain.process.has_clock:
        step = with_clock(domain.scope, " * ".join(domain.sizes), step, True)
    loop = ["for (t = 0; t < steps; t++) {", *step, "}"]
    return regions.with_pragma(choices.part("pragma"), domain, loop, None)
