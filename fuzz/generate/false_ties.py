"""Statements that only seem to tie a point to those before it, and near misses that do."""

from fuzz.choices import Choices
from fuzz.generate import values
from fuzz.generate.expressions import any_value, condition
from fuzz.generate.point import Point
from fuzz.generate.values import LONG, Type, anything, convert, masked


def _outer_variable(choices: Choices, point: Point, type: Type) -> str:
    if choices.chance(0.5):
        return point.result(type, "3")
    name = point.domain.scope.fresh("outer")
    point.before.append(f"{type.name} {name} = 2;")
    return name


def bump(choices: Choices, point: Point) -> list[str]:
    """A pointer or an index that branches advance, through the whole nest."""
    domain, type = point.domain, choices.pick([values.BYTE, values.FLOAT, values.DOUBLE])
    count = " * ".join([*domain.sizes, str(3 * point.targets[0].channels)])
    packed = domain.array(type, domain.scope.fresh("packed"), count)
    if choices.chance(0.7):
        cursor = domain.scope.fresh("next")
        point.before.append(f"{type.name} *{cursor} = {packed};")
        point.after.append(domain.note(f"({cursor} - {packed})", LONG))
        place = f"*{cursor}++"
    else:
        cursor = point.result(choices.pick([values.INT, values.SIZE]), "0")
        place = f"{packed}[{cursor}++]"
    a, b = (f"{place} = {convert(any_value(choices, point), type)};" for _ in range(2))
    test = condition(choices.part("test"), point, 0)
    forms = [
        [f"if ({test}) {a}", f"else {b}"],
        [f"if ({test}) {{ {a} {b} }}", f"else {cursor} += 2;"],
        [a, f"if (t % 2) {b}"],
        [a, f"if (t % 3 == 1) {{ {b} {cursor}++; }}", f"else if ({domain.radius}) {b}"],
        [f"if (t % 2) {a}"],
        [f"if ({test}) {a}"],
    ]
    return choices.pick(forms)


def slide(choices: Choices, point: Point) -> list[str]:
    """Values that move on through variables, which each row may start afresh."""
    value = any_value(choices, point)
    names = [_outer_variable(choices, point, value.type) for _ in range(choices.between(1, 3))]
    if choices.chance(0.7) and point.domain.rank > 1:
        point.row_start += [f"{name} = {at};" for at, name in enumerate(names)]
    lines = [f"{value.type.name} {point.temporary(value.type)} = {names[0]};"]
    lines += [f"{old} = {new};" for old, new in zip(names, [*names[1:], value], strict=True)]
    if choices.odd(0.15):
        lines[-1] = f"if ({condition(choices.part('test'), point, 0)}) {lines[-1]}"
    return lines


def outer_temporary(choices: Choices, point: Point) -> list[str]:
    """A variable from outside the nest, which most steps assign before each use."""
    type = choices.pick(point.sources).type.promoted
    a, b = (convert(any_value(choices, point, type), type) for _ in range(2))
    test, name = condition(choices.part("test"), point, 0), _outer_variable(choices, point, type)
    flag, use = point.domain.scope.fresh("flag"), f"{type.name} {point.temporary(type)} ="
    forms = [
        [f"if (t % 3 == 0) {name} = {a};", f"if (t % 3 == 1) {name} = {b};", f"{use} {name};"],
        [f"if (t % 4 || ({test})) {name} = {a};", f"{use} {name};"],
        [f"int {flag} = {test};", f"if ({flag}) {name} = {a};", f"{use} {flag} ? {name} : {b};"],
        [f"if ({test}) {name} = {a};", f"else if (t != 3) {name} = {b};", f"{use} {name};"],
    ]
    return choices.pick(forms)


def swapped_bytes(choices: Choices, point: Point) -> list[str]:
    """A load or a store within big-endian words. In some steps the rows are not whole words."""
    domain = point.domain
    type, mask = choices.pick([(values.BYTE, 3), (values.WORD, 2), (values.BYTE, 7)])
    width, row, rows = domain.sizes[-1], "0", "1"
    for size, position in zip(domain.sizes[:-1], point.positions[:-1], strict=True):
        row, rows = f"({row} * {size} + {position})", f"{rows} * {size}"
    words = domain.array(
        values.SIZE, domain.scope.fresh("words"), f"{rows} * ({width} / 4 + 4) + 1"
    )
    pitch = choices.pick([f"({width} / 8 + 1) * 8", f"(({width} + 7 & ~7) + t % 3 / 2)", width])
    column = f"{point.positions[-1]} + {choices.pick(['0', '1', '2', domain.radius])}"
    place = (
        f"*({type.name} *)((size_t)(({type.name} *){words} + {row} * {pitch} + {column}) ^ {mask})"
    )
    if choices.chance(0.5):
        return [f"{place} = {masked(any_value(choices, point), 255)};"]
    return [f"int {point.temporary(type)} = {anything(place, type)};"]
