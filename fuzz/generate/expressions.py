"""Random expressions of a point, and weighted sums over windows."""

from dataclasses import replace
from itertools import product

from fuzz.choices import Choices
from fuzz.generate import values
from fuzz.generate.point import Offset, Point
from fuzz.generate.values import (
    INT,
    Type,
    Value,
    anything,
    arithmetic,
    common_type,
    convert,
    either,
    masked,
    number,
)

INTEGER_CONSTANTS = [1, 0, 2, 3, 7, 9, 16, 100, 127, 128, 255, 256, 32767, 65535, -1, -3, -129]
# Their products are exact, since clang folds a multiply-add of constants as if it were fused.
REAL_CONSTANTS = ["0.5", "0.0", "1.0", "2.0", "0.25", "3.0", "1.5", "(-0.75)", "(-0.0)"]
EXACT_FUNCTIONS = ["fabs", "floor", "ceil", "trunc", "round", "rint", "nearbyint", "logb"]
MOST_TAPS = 27


def neighbour(choices: Choices, point: Point) -> Value:
    offsets: list[Offset] = [
        choices.weighted((8, 0), (2, 1), (2, -1), (0.5, 2), (0.5, -3)) for _ in point.counters
    ]
    if choices.odd(0.05):
        axis = choices.between(0, len(offsets) - 1)
        offsets[axis] = choices.pick(["", "-"]) + point.domain.radius
        point.reaches[axis].has_radius = True
    return point.load(choices, choices.pick(point.sources), offsets)


def leaf(choices: Choices, point: Point, type: Type) -> Value:
    kind = choices.weighted((10, "load"), (3, "constant"), (6, "name"), (1, "position"), (1, "t"))
    if kind == "constant" and type.is_floating:
        return convert(Value(choices.pick(REAL_CONSTANTS), values.DOUBLE), type)
    if kind == "constant":
        return number(choices.pick(INTEGER_CONSTANTS))
    if kind == "name" and point.temporaries:
        return choices.pick(point.temporaries)
    if kind == "position":
        return point.position(choices.between(0, point.domain.rank - 1))
    return Value("t", INT, 0, 99) if kind == "t" else neighbour(choices, point)


def condition(choices: Choices, point: Point, depth: int = 1) -> str:
    kind = choices.weighted((5, "compare"), (3, "position"), (depth, "&&"), (depth, "||"))
    if kind == "position":
        axis = choices.between(0, point.domain.rank - 1)
        tests = [
            "{i} > 0",
            "{i} < {n} - 1",
            "{i} % 2",
            "{i} < {n} / 2",
            "{i} != 5",
            "({i} + t) & 2",
        ]
        return choices.pick(tests).format(i=point.positions[axis], n=point.domain.sizes[axis])
    if kind == "compare":
        type = choices.pick(point.sources).type.promoted
        x, y = (expression(choices.part("side"), point, type, depth) for _ in range(2))
        return f"{x} {choices.pick(['<', '>', '<=', '>=', '<', '>', '==', '!='])} {y}"
    a, b = (condition(choices.part("side"), point, depth - 1) for _ in range(2))
    return f"({a} {kind} {b})"


def _real(choices: Choices, point: Point, a: Value, b: Value) -> Value:
    type = a.type
    forms = [
        "({a} / {b})",
        "(-{a})",
        "__builtin_sqrt{f}(__builtin_fabs{f}({a}))",
        f"__builtin_{choices.pick(EXACT_FUNCTIONS)}{{f}}({{a}})",
        "(__builtin_fmin{f}({a}, {b}) + 0)",
        "(__builtin_fmax{f}({a}, {b}) + 0)",
        "__builtin_fma{f}({a}, {b}, {x})",
        "__builtin_fdim{f}({a}, {b})",
        "(__builtin_isfinite({a}) ? {a} : {b})",
    ]
    rare_forms = [
        "__builtin_fmod{f}({a}, {b})",
        "__builtin_ldexp{f}({a}, to_int({b}) & 7)",
        "__builtin_nextafter{f}({x}, {b})",
        "__builtin_sin{f}({x})",
        "__builtin_exp{f}({x})",
        "__real__(__builtin_complex({a}, {x}) * __builtin_complex({x}, {b}))",
    ]
    form = choices.pick(rare_forms if choices.odd(0.12) else forms)
    loaded = convert(neighbour(choices.part("loaded"), point), type) if "{x}" in form else a
    return Value(form.format(a=a, b=b, x=loaded, f=type.suffix), type)


def _integer(choices: Choices, point: Point, a: Value, b: Value) -> Value:
    kind = choices.pick(["bits", "shift", "divide", "divide by", "cast", "clamp", "table", "call"])
    if kind == "bits":
        text = f"({a} {choices.pick('&|^')} {b})"
        if min(a.low, b.low) < 0:
            return anything(text, common_type(a, b))
        return Value(text, common_type(a, b), 0, (1 << max(a.high, b.high).bit_length()) - 1)
    if kind == "shift":
        count = choices.pick([1, 2, 4, 7, 8, 9, 15, 16])
        if choices.odd(0.3):
            return anything(f"((unsigned){a} << {masked(b, 31)})", values.UNSIGNED)
        return Value(f"({a} >> {count})", a.type, a.low >> count, a.high >> count)
    if kind in ("divide", "divide by"):
        divisor = number(choices.pick([2, 3, 9, 16, 25, 255, 256, 300, 40000]))
        if kind == "divide by":
            divisor = arithmetic(masked(b, choices.pick([255, 65535])), "+", number(1))
        return Value(f"({a} {choices.pick('/%')} {divisor})", a.type, min(a.low, 0), max(a.high, 0))
    if kind == "cast":
        return convert(a, choices.pick(values.INTEGERS))
    if kind == "clamp":
        low, high = choices.pick([(0, 255), (-128, 127), (0, 65535), (-32768, 32767), (3, 200)])
        return Value(f"clamp({convert(a, INT)}, {low}, {high})", INT, low, high)
    if kind == "table":
        table = point.domain.array(values.WORD, "lookup", "256")
        return anything(f"{table}[{masked(a, 255)}]", values.WORD)
    forms = ["classify({})", "__builtin_popcount({})", "__builtin_abs((int8_t){})"]
    return Value(choices.pick(forms).format(convert(a, INT)), INT, 0, 200)


def expression(choices: Choices, point: Point, type: Type, depth: int) -> Value:
    """Of `type` if that is floating, and otherwise of any integer type."""
    kind = choices.weighted((2, "leaf"), (6, "arithmetic"), (3, "function"), (1.5, "choice"))
    if depth <= 0 or kind == "leaf":
        value = leaf(choices, point, type)
    else:
        inner = choices.usually([type, values.FLOAT, values.DOUBLE, INT], 0.1)
        a = expression(choices.part("operand"), point, inner, depth - 1)
        b = expression(choices.part("operand"), point, inner, depth - choices.pick([2, 1]))
        if kind == "arithmetic":
            value = arithmetic(a, choices.pick("+-*+"), b)
        elif kind == "function":
            value = (_real if inner.is_floating else _integer)(choices, point, a, b)
        elif choices.chance(0.5):
            value = either(f"({condition(choices.part('test'), point, 0)} ? {a} : {b})", a, b)
        else:
            value = either(f"{choices.pick(['MIN', 'MAX'])}({a}, {b})", a, b)
    return convert(value, type) if type.is_floating or value.type.is_floating else value


def any_value(choices: Choices, point: Point, type: Type | None = None) -> Value:
    type = type or choices.pick(point.sources).type.promoted
    return expression(choices.part("value"), point, type, choices.between(0, 2))


def _window(choices: Choices, rank: int) -> list[tuple[int, ...]]:
    radius = choices.weighted((10, 1), (4, 2), (1.5, 3), (1.5, 4), (0.3, 8))
    spans = [range(-radius, radius + 1)] * rank
    if choices.chance(0.3):
        spans = [range(-choices.between(0, radius), choices.between(0, radius) + 1) for _ in spans]
    box = list(product(*spans))
    taps = [tap for tap in box if tap.count(0) >= rank - 1]
    shape = choices.weighted((5, "star"), (2, "box"), (2, "scattered"))
    if shape == "box" and len(box) <= MOST_TAPS:
        return box
    if shape != "star" or len(taps) > MOST_TAPS:
        corners = list(product(*((span[0], 0, span[-1]) for span in spans)))
        return [choices.pick(choices.pick([corners, box])) for _ in range(choices.between(2, 6))]
    return taps


def window_sum(choices: Choices, point: Point, type: Type) -> Value:
    """A weighted mean, so that many steps of it neither overflow nor fade."""
    grid, taps = choices.usually(point.sources, 0.3), _window(choices, point.domain.rank)
    weighting = choices.weighted((5, "constants"), (1, "table"), (1, "grid"), (1, "step"))
    total = None
    for index, tap in enumerate(taps):
        part = choices.part("tap")
        if index and not part.chance(0.95):
            continue
        term = point.load(part, grid, list(tap))
        weight = number(1 + index * 7 % 5)
        if type.is_floating:
            term = convert(term, type)
            weight = Value(f"{(2 + index * 7 % 5) / (4.1 * len(taps)):.4f}{type.suffix}", type)
        if weighting == "table" and index < 3:
            table = point.domain.array(type, f"weights{type.kind}{type.name[0]}", "3")
            term = arithmetic(anything(f"{table}[{index}]", type), "*", term)
        elif weighting == "grid" and index == 0:
            own = point.load(part, point.sources[-1], [0] * len(tap))
            term = arithmetic(convert(own, type), "*", term)
        elif weighting == "step" and index == 0:
            term = arithmetic(Value("(t % 3)", INT, 0, 2), "*", term)
        term = arithmetic(weight, "*", term)
        total = arithmetic(total, "+", term) if total else term
    assert total
    if type.is_floating or total.type.is_floating:
        return total
    return replace(total, text=f"({total} / {3 * len(taps)})", low=min(total.low, 0))
