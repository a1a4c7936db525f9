"""A time loop of plain nests on two axes that feed each other, or whose results are copied back.

Nothing in them is tested or clamped. That is what makes nests run in pairs, and take shortcuts.
"""

from fuzz.choices import Choices
from fuzz.generate import regions
from fuzz.generate.grids import Domain, Grid
from fuzz.generate.nests import END, START
from fuzz.generate.process import with_clock
from fuzz.generate.solvers import faces

NAMES = ("a0", "b0", "c0", "d0")
SHAPES = [[(40, 90), (40, 130)], [(20, 50), (130, 300)]]
Point = tuple[int, int]


def _at(grid: Grid, point: Point) -> str:
    return grid.at([f"i + {point[0]}", f"j + {point[1]}"])


def _loops(choices: Choices, domain: Domain, body: list[str], points: list[Point]) -> list[str]:
    """Over all where these offsets stay within the grids, or a little less."""
    headers = []
    for axis, (counter, size) in enumerate(zip("ij", domain.sizes, strict=True)):
        first = -min(point[axis] for point in points) + choices.usually([0, 1, 2], 0.1)
        spared = max(point[axis] for point in points) + choices.usually([0, 1, 3], 0.1)
        headers.append(
            f"for (int {counter} = {first}; {counter} < {size} - {spared}; {counter}++) {{"
        )
    if choices.odd(0.1):
        headers.reverse()
    lines = [START, *headers, *body, "}", "}", END]
    return [domain.scope.call(lines)] if choices.chance(0.25) else lines


def _sweep(choices: Choices, domain: Domain, targets: list[Grid], sources: list[Grid]) -> list[str]:
    rows, columns = choices.weighted((6, (1, 1)), (1, (2, 2)), (1, (1, 5)), (0.5, (3, 1)))
    body, points = [], []
    for target in targets:
        own = choices.usually([(0, 0), (0, 1), (1, 0)], 0.1)
        points.append(own)
        terms = [_at(target, own)] * (target.name.endswith("a0") and choices.chance(0.5))
        for source in [*sources, *(choices.pick(sources) for _ in range(choices.between(0, 4)))]:
            points.append((choices.between(-rows, rows), choices.between(-columns, columns)))
            terms.append(_at(source, points[-1]))
        body.append(f"{_at(target, own)} = ({' + '.join(terms)}) / {len(terms)};")
    return _loops(choices, domain, body, points)


def _copy(choices: Choices, domain: Domain, pairs: list[tuple[Grid, Grid]]) -> list[str]:
    first = pairs[0][0]
    way = choices.weighted((3, "nest"), (2 * (first.layout != "rows"), "whole"))
    if way == "nest":
        point = choices.usually([(0, 0), (0, -1), (1, 0)], 0.1)
        body = [f"{_at(to, point)} = {_at(source, (0, 0))};" for to, source in pairs]
        return _loops(choices, domain, body, [point, (0, 0)])
    size = f"{first.count} * sizeof({first.type.name})"
    forms = [
        f"{domain.memmove}({{to}}, {{source}}, {size});",
        f"for (int i = 0; i < {first.count}; i++) {{to}}[i] = {{source}}[i];",
    ]
    return [choices.pick(forms).format(to=to.block, source=source.block) for to, source in pairs]


def sequence(choices: Choices, domain: Domain) -> list[str]:
    """The domain has a grid for each of NAMES, and they are alike."""
    a, b, c, d = domain.grids
    old, new = choices.pick([([a], [b]), ([a], [b, d]), ([a, c], [b, d])])
    parts = [_sweep(choices.part("sweep"), domain, new, old)]
    if choices.chance(0.5):
        parts.append(_copy(choices.part("copy"), domain, list(zip(old, new, strict=False))))
    else:
        parts.append(_sweep(choices.part("sweep"), domain, old, new))
    if choices.chance(0.3):
        parts.reverse()
    for part in choices.some("faces", 2, 0.2):
        parts.insert(part.between(0, 2), faces(part, domain, part.pick([a, b])))
    for part in choices.some("host", 2, 0.15):
        parts.insert(part.between(0, 2), regions.host_statement(part, domain, [a, b]))
    step = [line for part in parts for line in part]
    if domain.process.has_clock:
        step = with_clock(domain.scope, " * ".join(domain.sizes), step, True)
    loop = ["for (t = 0; t < steps; t++) {", *step, "}"]
    return regions.with_pragma(choices.part("pragma"), domain, loop, None)
