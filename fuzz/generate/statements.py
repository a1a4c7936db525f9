"""The statements of a point: stores, branches, inner loops, reductions, and near misses."""

from collections.abc import Callable

from fuzz.choices import Choices
from fuzz.generate import false_ties, values
from fuzz.generate.cold_paths import cold_path
from fuzz.generate.expressions import any_value, condition, expression, neighbour, window_sum
from fuzz.generate.grids import Grid
from fuzz.generate.point import Offset, Point
from fuzz.generate.scope import UNREAD
from fuzz.generate.values import INT, Type, Value, anything, arithmetic, convert, masked

Statement = Callable[[Choices, Point], list[str]]


def store(choices: Choices, point: Point, grid: Grid) -> list[str]:
    type = grid.type.promoted
    if choices.chance(1 - 0.55 * choices.tree.oddity):
        value = window_sum(choices.part("window"), point, type)
        if choices.odd(0.4):
            value = arithmetic(value, choices.pick("+-"), any_value(choices, point, type))
    else:
        value = expression(choices.part("value"), point, type, choices.between(0, 3))
    for temporary in point.temporaries[-2:]:
        value = arithmetic(value, "+", convert(temporary, type))
    place = point.place(choices.part("place"), grid)
    point.stored.append(anything(f"({place})", grid.type))
    if choices.odd(0.15):
        value = arithmetic(point.stored[-1], choices.pick("+-"), value)
    lines = [f"{place} = {convert(value, type) if value.type.is_floating else value};"]
    if choices.odd(0.2):
        lines = [f"if ({condition(choices.part('test'), point)}) {{", *lines, "}"]
        if choices.chance(0.4):
            lines[-1:] = ["} else {", f"{place} = {any_value(choices, point, type)};", "}"]
    return lines


def _declaration(choices: Choices, point: Point) -> list[str]:
    value = any_value(choices, point)
    name = point.domain.scope.fresh("v")
    point.temporaries.append(Value(name, value.type, value.low, value.high))
    return [f"{value.type.name} {name} = {value};"]


def _branches(choices: Choices, point: Point) -> list[str]:
    type = choices.pick(point.sources).type.promoted
    a, b, c = (any_value(choices, point, type) for _ in range(3))
    test, selector = condition(choices.part("test"), point), masked(any_value(choices, point), 3)
    name = point.temporary(type)
    forms = [
        [f"if ({test})", f"  {name} = {b};"],
        [f"switch ({selector}) {{", f"case 0: {name} = {b}; break;", f"case 2: {name} = {c};", "}"],
        [f"if ({test}) goto {name}_done;", f"{name} = {b};", f"{name}_done:;"],
    ]
    return [f"{type.name} {name} = {a};", *choices.pick(forms)]


def _window_loop(choices: Choices, point: Point) -> list[str]:
    scope, grid = point.domain.scope, choices.pick(point.sources)
    radius = choices.pick([1, 2, 0, 0])
    bound = str(radius) if radius else point.domain.radius
    offsets: list[Offset] = [0] * point.domain.rank
    headers = []
    for axis in range(max(len(offsets) - choices.between(1, 2), 0), len(offsets)):
        offsets[axis] = u = scope.fresh("u")
        headers.append(f"for (int {u} = -{bound}; {u} <= {bound}; {u}++)")
        if not point.border:
            point.reaches[axis].include(radius)
            point.reaches[axis].include(-radius)
            point.reaches[axis].has_radius |= not radius
    term = point.load(choices, grid, offsets)
    total = anything(point.temporary(term.type), term.type)
    weighted = arithmetic(term, "*", Value(f"({u} + 2)", INT, -1, 5))
    updates = [arithmetic(total, "+", term), f"MAX({total}, {term})"]
    updates.append(arithmetic(total, "+", weighted))
    guard = choices.usually(["", f"if ({u} != 0) ", f"if ({point.positions[-1]} + {u} != 9) "])
    update = f"  {guard}{total} = {choices.pick(updates)};"
    return [f"{term.type.name} {total} = 0;", *headers, update]


def _local_array(choices: Choices, point: Point) -> list[str]:
    type, count = point.sources[0].type.promoted, choices.pick([4, 5])
    items = [str(convert(neighbour(choices.part("item"), point), type)) for _ in range(count)]
    index, w = masked(any_value(choices, point), 3), point.domain.scope.fresh("w")
    name = point.temporary(type)
    uses = [
        [f"{type.name} {name} = {w}[{index}];"],
        [f"{type.name} {name};", f"__builtin_memcpy(&{name}, {w} + {index}, sizeof {name});"],
        [
            f"for (int m = 1; m < {count}; m++)",
            f"for (int l = m; l > 0 && {w}[l - 1] > {w}[l]; l--) {{",
            f"{type.name} held = {w}[l]; {w}[l] = {w}[l - 1]; {w}[l - 1] = held;",
            "}",
            f"{type.name} {name} = {w}[{count // 2}];",
        ],
    ]
    filling = [f"{type.name} {w}[] = {{{', '.join(items)}}};"]
    if (part := choices.part("outside")).chance(0.4):
        point.before.append(f"{type.name} {w}[{count}] = {{0}};")
        filling = [f"{w}[{at}] = {item};" for at, item in enumerate(items)][part.odd(0.15) :]
    return [*filling, *choices.pick(uses)]


def _search(choices: Choices, point: Point) -> list[str]:
    """An inner loop whose count depends on the data."""
    start = masked(any_value(choices, point), 63)
    name = point.temporary(values.BYTE)
    forms = [
        f"for (int m = {start}; m > 1; m /= 2) {name}++;",
        f"for (int m = {start}; {name} < 9; {name}++) if ((m = m * 5 % 67) < 20) break;",
        f"for (int m = 0; m < {start} % 5; m++) {name} += m;",
    ]
    return [f"uint8_t {name} = 0;", choices.pick(forms)]


def _interruption(choices: Choices, point: Point) -> list[str]:
    if point.may_continue and choices.chance(0.6):
        return [f"if ({condition(choices, point)}) continue;"]
    return [f"assert({point.positions[-1]} < {point.domain.sizes[-1]});"]


def reduction(choices: Choices, point: Point) -> list[str]:
    kind = choices.pick(
        ["integer", "extreme", "logical", "last", "floating", "histogram", *["serial"] * 2]
    )
    value = any_value(choices, point)
    if kind == "integer":
        type = choices.pick([values.UNSIGNED, values.SIZE, values.BYTE, values.LONG])
        value = masked(value, 65535) if type != values.SIZE else convert(value, type)
        operator = choices.pick("+-^|&" if type.is_signed else "+-^|&*")
        factor = " | 1" if operator == "*" else ""
        line = f"{point.result(type, '125')} {operator}= {value}{factor};"
    elif kind == "extreme":
        best, test = point.result(value.type, "1"), choices.pick([">", "<", ">=", "<="])
        where = f" {point.result(INT, '-1')} = {choices.pick(point.positions)};"
        line = f"if ({value} {test} {best}) {{ {best} = {value};{choices.pick(['', where])} }}"
    elif kind == "logical":
        operator, start = choices.pick([("&&", "1"), ("||", "0")])
        name = point.result(INT, start)
        line = f"{name} = {name} {operator} ({condition(choices.part('test'), point, 0)});"
    elif kind == "last":
        line = f"{point.result(value.type, '0')} = {value};"
    elif kind == "serial":
        name = point.result(choices.pick([values.DOUBLE, values.FLOAT]), "0.1")
        other = any_value(choices.part("other"), point, values.DOUBLE)
        forms = [
            f"{name} {choices.pick('+-')}= {value};",
            f"{name} += {other} * {value};",
            f"{name} *= 1 + {masked(value, 15)} / 999.0;",
            f"{name} = {name} + {value} - {other};",
            f"{name} = {other} > 0 ? {name} + {value} : {name} - 0.3;",
        ]
        line = choices.pick(forms)
    elif kind == "floating":
        # The terms are small integers, so every order gives the same sum.
        name = point.result(choices.pick([values.DOUBLE, values.FLOAT]), "0")
        point.clauses.append(f"reduction(+ : {name})")
        line = f"{name} += {masked(value, 15)};"
    else:
        type = choices.pick([values.UNSIGNED, values.SIZE, values.WORD, values.BYTE, values.DOUBLE])
        mask = choices.pick([15, 255, 8191])
        bins = point.domain.array(type, point.domain.scope.fresh("bins"), str(mask + 1))
        if type.is_floating:  # with whole numbers, as above
            point.before.append(f"for (int m = 0; m <= {mask}; m++) {bins}[m] = m;")
            point.clauses.append(f"reduction(+ : {bins}[0 : {mask + 1}])")
        line = f"{bins}[{masked(value, mask)}]{choices.pick(['++', ' += 3', '--'])};"
    guard = f"if ({condition(choices.part('guard'), point, 0)}) " if choices.odd(0.25) else ""
    return [guard + line]


def tested_result(choices: Choices, point: Point) -> list[str]:
    """One that only grows, and that the host compares with a limit at each step."""
    scope, type = point.domain.scope, choices.pick([values.DOUBLE, values.FLOAT])
    value, start = any_value(choices, point, type), choices.pick(["0", "0", "-1"])
    name = scope.fresh("r")
    if choices.chance(0.3):
        name = scope.declare(f"{type.name} {{}}", name, "0")
        point.before.append(f"{name} = {start};")
    else:
        point.before.append(f"{type.name} {name} = {start};")
    scaled = choices.pick([name, name, f"{name} / -3", f"__builtin_sqrt(__builtin_fabs({name}))"])
    limit = choices.pick(["1e-3", "0.3", "1", "7", "300", "-0.1"])
    test = f"{scaled} {choices.pick(['<', '>', '<=', '>='])} {limit}"
    point.after.append(f"if ({test}) {{ {point.domain.note('t', INT)} }} {UNREAD}")
    forms = [
        f"if ({value} > {name}) {name} = {value};",
        f"{name} = __builtin_fmax{type.suffix}({name}, {value});",
        f"{name} = {name} > {value} ? {name} : {value};",
        f"{name} += __builtin_fabs({value});",
        f"{name} += {value} * {value};",
    ]
    return [choices.pick(forms)]


def _scatter(choices: Choices, point: Point) -> list[str]:
    """Through a permutation, or else through a table that repeats itself and with no clause."""
    domain, value = point.domain, any_value(choices, point)
    count, index = " * ".join(domain.sizes), point.positions[0]
    for size, position in zip(domain.sizes[1:], point.positions[1:], strict=True):
        index = f"({index}) * {size} + {position}"
    collides = choices.chance(0.25)
    table = f"indices({count}, {count})" if collides else f"permutation({count})"
    table = domain.scope.declare("int *{}", domain.scope.fresh("order"), table)
    if not collides:
        point.clauses.append("independent")
    spread = domain.array(value.type, domain.scope.fresh("spread"), count)
    return [f"{spread}[{table}[{index}]] = {value};"]


def _near_miss(choices: Choices, point: Point) -> list[str]:
    kind = choices.pick(["carried", "sum", "seen", "exit", "call", "volatile", "atomic"])
    value = any_value(choices, point)
    if kind == "exit":
        return [f"if ({condition(choices.part('test'), point)}) break;"]
    if kind == "call":
        return [f"remember({masked(value, 255)});"]
    if kind == "sum":
        return [f"{point.result(values.FLOAT, '0')} += {value};"]
    qualifier = {"volatile": "volatile ", "atomic": "_Atomic "}.get(kind, "")
    name = point.result(Type(f"{qualifier}unsigned", 32, False), "1")
    if kind == "seen":
        point.temporaries.append(anything(name, values.UNSIGNED))
    return [f"{name} {f'= {name} * 3 +' if kind == 'carried' else '+='} {masked(value, 255)};"]


def _own_call(choices: Choices, point: Point) -> list[str]:
    """Of a function that the program defines in another file, under a name of the library."""
    name, type = choices.pick(point.domain.process.own_names), INT
    if name != "abs":
        type = choices.pick([values.DOUBLE, values.FLOAT])
        name += type.suffix
    point.domain.scope.definitions.append(f"{type.name} {name}({type.name});")
    argument = convert(neighbour(choices.part("loaded"), point), type)
    call = f"{name}({argument})" if type.is_floating else f"abs((short){argument})"
    return [f"{type.name} {point.temporary(type)} = {call};"]


PRELUDES: list[tuple[float, Statement]] = [
    (4, _declaration),
    (2, _branches),
    (3, _window_loop),
    (1, _local_array),
    (1, _search),
    (1, _interruption),
    (4, reduction),
    (1.2, _near_miss),
]
FALSE_TIES: list[tuple[float, Statement]] = [
    (2, false_ties.bump),
    (2, false_ties.outer_temporary),
    (1.5, false_ties.swapped_bytes),
]


def body(choices: Choices, point: Point) -> list[str]:
    if choices.odd(0.03):
        return _scatter(choices.part("scatter"), point)
    lines = []
    for part in choices.some("prelude", 3, 0.3 * choices.tree.oddity):
        lines += part.weighted(*PRELUDES)(part, point)
    if (part := choices.part("tie")).odd(0.3):
        slides = 8 if point.domain.rank == 1 else 1
        lines += part.weighted(*FALSE_TIES, (slides, false_ties.slide))(part, point)
    if (part := choices.part("cold")).odd(0.25):
        lines += cold_path(part, point)
    if point.domain.process.own_names and (part := choices.part("own")).chance(0.8):
        lines += _own_call(part, point)
    if (part := choices.part("tested")).chance(0.15):
        lines += tested_result(part, point)
    if point.row_sum:
        lines.append(f"{point.row_sum} += {any_value(choices, point)};")
    if point.after and choices.chance(0.4):
        return lines
    for grid in point.targets:
        lines += store(choices.part("store"), point, grid)
    if (part := choices.part("cold")).odd(0.15):
        lines += cold_path(part, point)
    return lines
