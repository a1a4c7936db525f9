"""A time loop that converges, and whose residual is tested, logged, or left unread.

Its grids are smoothed at each step, so a limit is reached after some tens of steps. That is what
makes results wait, rows run ahead, and wavefronts follow each other.
"""

from dataclasses import dataclass

from fuzz.choices import Choices
from fuzz.generate import regions
from fuzz.generate.grids import Domain, Grid
from fuzz.generate.nests import END, START
from fuzz.generate.process import with_clock
from fuzz.generate.values import DOUBLE, FLOAT, INT, Type

SHAPES = {
    1: [[(2500, 9000)]],
    2: [[(150, 500), (11, 30)], [(60, 160), (30, 70)]],
    3: [[(60, 130), (4, 7), (8, 14)]],
}
FOLDS = {
    "largest": [
        "if ({d} > {r}) {r} = {d};",
        "{r} = __builtin_fmax({r}, {d});",
        "{r} = MAX({r}, {d});",
        "{r} = MAX({d}, {r});",
        "if (!({d} <= {r})) {r} = {d};",
    ],
    "squares": ["{r} += change * change;", "{r} = change * change + {r};"],
    "magnitudes": ["{r} += {d};"],
    "signed": ["{r} += change;", "{r} -= {d};", "{r} += change * (change + 0.01);"],
    "count": ["{r} += {d} > 0.01;"],
}
STOPS = [
    "{r} < {limit}",
    "!({r} > {limit})",
    "{limit} >= {r}",
    "!({r} >= {limit})",
    "{r} < {limit} || {r} != {r}",
    "{r} < {limit} || {r} > 1e9",
    "t % 4 == 3 && {r} <= {limit}",
    "{r} < {limit} * t / 16",
    "-2 * {r} > -{limit}",
    "{r} * (t - 6) < {limit} && t > 2",
    "{r} == 0",
]


@dataclass(frozen=True)
class Residual:
    kind: str
    type: Type
    name: str  # as the time loop refers to it
    is_returned: bool


def _loops(domain: Domain, body: list[str], margin: int, colour: str = "") -> list[str]:
    counters = "ijk"[: domain.rank]
    for counter, size in reversed(list(zip(counters, domain.sizes, strict=True))):
        first, step = str(margin), f"{counter}++"
        if colour and counter == counters[-1]:
            first, step = f"1 + ({' + '.join([*counters[:-1], colour])}) % 2", f"{counter} += 2"
        body = [
            f"for (int {counter} = {first}; {counter} < {size} - {margin}; {step}) {{",
            *body,
            "}",
        ]
    return [START, *body, END]


def _mean(domain: Domain, grid: Grid, border: str, reach: int) -> str:
    counters = list("ijk"[: domain.rank])
    terms = [f"2 * {grid.at(counters)}"]
    for axis, size in enumerate(domain.sizes):
        for step in (-reach, reach):
            moved = border.format(i=f"{counters[axis]} + {step}", n=size)
            terms.append(grid.at([*counters[:axis], moved, *counters[axis + 1 :]]))
    return f"({' + '.join(terms)}) / {len(terms) + 1}"


def faces(choices: Choices, domain: Domain, grid: Grid) -> list[str]:
    """Insulates or joins the two ends of an axis."""
    axis = choices.between(0, domain.rank - 1)
    counters, size = list("ijk"[: domain.rank]), domain.sizes[axis]
    sources = choices.pick([("1", f"{size} - 2"), (f"{size} - 2", "1")])
    lines = [
        " = ".join(grid.at([*counters[:axis], at, *counters[axis + 1 :]]) for at in pair) + ";"
        for pair in zip(("0", f"{size} - 1"), sources, strict=True)
    ]
    for counter, extent in reversed(list(zip(counters, domain.sizes, strict=True))):
        if counter != counters[axis]:
            lines = [f"for (int {counter} = 0; {counter} < {extent}; {counter}++) {{", *lines, "}"]
    return lines


def _residual(choices: Choices, domain: Domain, grid: Grid) -> Residual:
    kind = choices.weighted(*zip([5, 4, 2, 1, 0.5], FOLDS, strict=True))
    type = INT if kind == "count" else choices.weighted((4, grid.type), (1, DOUBLE), (0.5, FLOAT))
    home, scope = choices.pick(["variable", "returned", "element"]), domain.scope
    if home == "element":
        scope.setup.append(f"{domain.array(type, 'results', '4')}[1] = 999;")
        return Residual(kind, type, f"{domain.array(type, 'results', '4')}[1]", False)
    name = scope.declare(f"{type.name} {{}}", "residual", "999")
    return Residual(kind, type, name, home == "returned")


def _measured(choices: Choices, domain: Domain, residual: Residual, nests: list[str]) -> list[str]:
    """The nests have FOLD where a point's `change` joins the residual."""
    name = "own" if residual.is_returned else residual.name
    size = choices.pick(["__builtin_fabs(change)", "(change < 0 ? -change : change)"])
    fold = choices.pick(FOLDS[residual.kind]).format(r=name, d=size)
    nests = [line.replace("FOLD", fold) for line in nests]
    if residual.is_returned:
        body = [f"{residual.type.name} own = 0;", *nests, "return own;"]
        return [f"{residual.name} = {domain.scope.call(body, residual.type.name)}"]
    reset = choices.weighted((9, "{r} = 0;"), (1, "if (t % 3 == 0) {r} = 0;"), (1, "{r} = -1;"))
    lines = [reset.format(r=name), *nests]
    return [domain.scope.call(lines)] if name != "residual" and choices.chance(0.6) else lines


def _step(choices: Choices, domain: Domain, grids: list[Grid], residual: Residual) -> list[str]:
    """Leaves the new values in the first grid, which the other two give."""
    new, old, gain = grids
    here, scope, real = list("ijk"[: domain.rank]), domain.scope, new.type.name
    method = choices.weighted(
        (5, "jacobi"), (2, "apart"), (2, "unmeasured"), (2, "in place"), (1, "red-black")
    )
    border = choices.weighted((6, "{i}"), (1, "clamp({i}, 0, {n} - 1)"), (0.5, "wrap({i}, {n})"))
    reach = 1 if domain.rank == 3 or method == "red-black" else choices.weighted((5, 1), (1, 2))
    margin = reach if border == "{i}" else 0
    source = old if method in ("jacobi", "apart", "unmeasured") else new
    value = _mean(domain, source, border, reach)
    if choices.chance(0.15):  # a few points then overflow, and give NaNs some steps later
        factor = choices.pick(["1e30f", "1e4f", "-1e12f"])
        value += f" * (t > 5 && {gain.at(here)} > 1.4995f ? {factor} : 1)"
    change = f"{real} change = value - {source.at(here)};"
    update = [f"{real} value = {value};", change, f"{new.at(here)} = value;", "FOLD"]
    sweep = _loops(domain, [f"{new.at(here)} = {value};"], margin)
    if method == "unmeasured":  # so its steps may run in pairs
        return sweep
    if method == "apart":
        measure = _loops(domain, [f"{real} value = {new.at(here)};", change, "FOLD"], margin)
        lines = [scope.call(sweep)] if choices.chance(0.5) else sweep
        return lines + _measured(choices.part("measure"), domain, residual, measure)
    nests = _loops(domain, update, margin)
    if method == "red-black":
        nests = [line for colour in "01" for line in _loops(domain, update, 1, colour)]
    return _measured(choices.part("measure"), domain, residual, nests)


def _scaled(choices: Choices, domain: Domain, residual: Residual) -> tuple[str, str]:
    """What is tested, and a limit that it reaches after some steps."""
    cells = f"({' * '.join(domain.sizes)})"
    limit = domain.scope.declare("double {}", "limit", "0.002 * (1 + seed % 23)")
    name = residual.name
    if residual.kind == "largest":
        return choices.pick([(name, limit), (f"{name} / 4", f"({limit} / 4)")])
    if residual.kind == "squares":
        root = f"__builtin_sqrt({name} / {cells})"
        return choices.pick(
            [(root, f"({limit} / 4)"), (name, f"({limit} * {limit} * {cells} / 9)")]
        )
    return choices.pick([(f"{name} / {cells}", f"({limit} / 4)"), (name, f"({limit} * {cells})")])


def _reading(choices: Choices, domain: Domain, residual: Residual) -> str:
    value = choices.pick([residual.name, f"__builtin_sqrt({residual.name})"])
    forms = [
        domain.note(value, DOUBLE),
        f'fprintf(log_file, "%d %g\\n", t, (double){value});',
        f'{{ char text[32]; snprintf(text, 32, "%a", (double){value}); '
        f"{domain.note('atof(text)', DOUBLE)} }}",
    ]
    return f"if ({choices.pick(['t % 10 == 9', 't == 17', 't % 2', '1'])}) {choices.pick(forms)}"


def _time_loop(choices: Choices, domain: Domain, step: list[str], stop: str) -> list[str]:
    counting = "for (t = 0; t < steps; t++) {"
    return choices.pick(
        [
            [counting, *step, f"if ({stop}) break;", "}"],
            ["do {", *step, "t++;", f"}} while (t < steps && !({stop}));"],
            [f"while (t < steps && (t == 0 || !({stop}))) {{", *step, "t++;", "}"],
            [counting, *step, f"if ({stop}) {{ {domain.note('t', INT)} }}", "}"],
            [counting, *step, "}"],
        ]
    )


def solver(choices: Choices, domain: Domain) -> list[str]:
    """The domain has three grids that are alike."""
    ring, ending = regions.take_turns(choices.part("turns"), domain, domain.grids[:2])
    grids = [*ring, domain.grids[2]]
    residual = _residual(choices.part("residual"), domain, grids[0])
    step = _step(choices.part("step"), domain, grids, residual)
    for part in choices.some("faces", 2, 0.15):
        step += faces(part, domain, grids[0])
    for part in choices.some("host", 2, 0.15):
        step += regions.host_statement(part, domain, grids)
    if choices.chance(0.3):
        value = choices.pick(['__builtin_nan("")', "__builtin_inf()", "40"])
        place = regions.element(choices.part("spoilt"), domain, grids[0])
        step.append(f"if (t == {choices.between(3, 20)}) {place} = {value};")
    step += ending
    step += [_reading(part, domain, residual) for part in choices.some("reading", 2, 0.15)]
    if domain.process.has_clock:
        step = with_clock(domain.scope, " * ".join(domain.sizes), step, True)
    tested, limit = _scaled(choices.part("scale"), domain, residual)
    stop = choices.usually(STOPS, 0.75).format(r=tested, limit=limit)
    hot = [
        f"{regions.element(part, domain, grids[1])} = 30;" for part in choices.some("hot", 2, 0.4)
    ]
    loop = _time_loop(choices.part("loop"), domain, step, stop)
    last = [domain.note(residual.name, DOUBLE)] * choices.chance(0.7)
    region = regions.with_pragma(choices.part("pragma"), domain, loop, None)
    return [*hot, *region, *last, domain.note("t", INT)]
