"""The spellings of a loop over part of an axis."""

from dataclasses import dataclass

from fuzz.choices import Choices
from fuzz.generate.values import INT, LONG, SHORT, SIZE, UNSIGNED, WORD, Type, plus

# Each visits only counters from {low} to below {high}. {end} is {high}, but never below {low}.
HEADERS = {
    "up": "for ({declared} = {low}; {i} < {bound}; {i}{up}) {{",
    "inclusive": "for ({declared} = {low}; {signed} <= {high} - 1; {i}{up}) {{",
    "unequal": "for ({declared} = {low}; {i} != {end}; ++{i}) {{",
    "down": "for ({declared} = {high} - 1; {signed} >= {low}; {i}{down}) {{",
    "countdown": "for ({declared} = {end}; {i}-- > {low};) {{",
    "while": "{declared} = {low};\nwhile ({i} < {bound}) {{",
    "do": "{declared} = {low};\nif ({i} < {bound}) do {{",
    "blocks": "for (int {i}_block = {low}; {i}_block < {high}; {i}_block += 5)\n"
    "for ({declared} = {i}_block; {i} < MIN({i}_block + 5, {high}); {i}{up}) {{",
}
FOOTERS = {"while": "{i}{up};\n}}", "do": "{i}{up};\n}} while ({i} < {bound});"}


@dataclass(frozen=True)
class Loop:
    counter: str
    type: Type
    form: str
    step: int
    is_outliving: bool  # the counter is declared before the nest, and read after it

    @property
    def position(self) -> str:
        return self.counter if self.type in (INT, SHORT) else f"(int){self.counter}"

    def around(self, body: list[str], low: str, high: str) -> list[str]:
        end = f"MAX({low}, {high})"
        words = {
            "i": self.counter,
            "declared": self.counter if self.is_outliving else f"{self.type.name} {self.counter}",
            "signed": f"(short){self.counter}" if self.type == WORD else self.position,
            "low": low,
            "high": high,
            "end": end,
            "bound": high if self.type.promoted.is_signed else end,
            "up": "++" if self.step == 1 else f" += {self.step}",
            "down": "--" if self.step == 1 else f" -= {self.step}",
        }
        header, footer = HEADERS[self.form], FOOTERS.get(self.form, "}}")
        return [*header.format_map(words).split("\n"), *body, *footer.format_map(words).split("\n")]


def choose_loop(choices: Choices, counter: str, is_signed: bool, is_reversed: bool) -> Loop:
    types = [INT, LONG, LONG, SHORT] + ([] if is_signed else [SIZE, SIZE, UNSIGNED, UNSIGNED, WORD])
    form = choices.usually(list(HEADERS), 0.35)
    return Loop(
        counter,
        choices.usually(types, 0.35),
        "down" if is_reversed and form == "up" else form,
        choices.usually([1, 2, 3], 0.08),
        choices.odd(0.1),
    )


def with_cursor(body: list[str], counter: str, low: str, high: str, start: str) -> list[str]:
    """A loop that steps the pointer `cursor`, which `start` declares, beside its counter."""
    header = (
        f"for (void *stop = cursor + ({high} - ({low})); cursor != stop; cursor++, {counter}++)"
    )
    opening = [f"if ({low} < {high}) {{", f"int {counter} = {low};", start]
    return [*opening, f"{header} {{", *body, "}", "}"]


def margins(size: str, before: int, after: int, radius: str) -> tuple[str, str]:
    if radius:
        return plus(radius, before), plus(f"{size} - {radius}", -after)
    return str(before), plus(size, -after)
