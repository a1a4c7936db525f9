"""Paths that print, exit or jump out, under tests that hold in some steps of some trials."""

from fuzz.choices import Choices
from fuzz.generate.expressions import any_value, condition
from fuzz.generate.point import Point
from fuzz.generate.values import masked

ON_COUNTERS = [
    "{i} >= {n}",
    "{i} == 7 && t % 3 == 1",
    "{i} + {radius} > {n} + 1",
    "(unsigned)({i} - t / 4) >= (unsigned){n}",
    "{first} * {n} + {i} > 3000",
    "{first} < 0 || {i} - {first} == 40 + t",
    "t == 2",
]
ON_DATA = ["{x} != {x}", "!({x} < 60000)", "{bits} == 77", "t % 4 == 1 && {bits} < 9"]


def _test(choices: Choices, point: Point) -> str:
    stored = point.stored
    if choices.chance(0.6 if stored else 0.4):
        value = choices.pick(stored) if stored else any_value(choices, point)
        return choices.pick(ON_DATA).format(x=value, bits=masked(value, 4095))
    axis = choices.between(0, point.domain.rank - 1)
    return choices.pick(ON_COUNTERS).format(
        i=point.positions[axis],
        n=point.domain.sizes[axis],
        first=point.positions[0],
        radius=point.domain.radius,
    )


def cold_path(choices: Choices, point: Point) -> list[str]:
    test = _test(choices.part("test"), point)
    if choices.chance(0.2):
        test = f"({condition(choices.part('guard'), point, 0)}) && ({test})"
    lines = [f'complain("", {point.positions[-1]}, {masked(any_value(choices, point), 255)});']
    kind = choices.pick(["print", "call", "break", "goto", "exit"])
    if kind == "call":
        lines = [f"remember({point.positions[0]});"]
    elif kind == "break":
        lines = ["break;"]
    elif kind == "goto":
        point.label = point.label or point.domain.scope.fresh("out")
        lines = [*lines * choices.between(0, 1), f"goto {point.label};"]
    elif kind == "exit":
        point.domain.gives_up = True
        lines.append("give_up();")
    return [f"if ({test}) {{", *lines, "}"]
