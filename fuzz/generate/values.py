"""C types, and expressions that know their range, so that no signed operation overflows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    is_signed: bool = True
    is_floating: bool = False
    suffix: str = ""  # of its constants, and of its functions in math.h

    @property
    def low(self) -> int:
        return -(1 << self.bits - 1) if self.is_signed else 0

    @property
    def high(self) -> int:
        return (1 << self.bits - self.is_signed) - 1

    @property
    def kind(self) -> str:
        """How the harness is told of it."""
        return f"{'REAL' if self.is_floating else 'BITS'}{self.bits}"

    @property
    def promoted(self) -> "Type":
        return self if self.bits >= 32 else FLOAT if self.is_floating else INT


INT, UNSIGNED = Type("int", 32), Type("unsigned", 32, False)
LONG, SIZE = Type("long", 64), Type("size_t", 64, False)
BYTE, CHAR = Type("uint8_t", 8, False), Type("int8_t", 8)
SHORT, WORD = Type("short", 16), Type("uint16_t", 16, False)
HALF = Type("_Float16", 16, is_floating=True)
FLOAT, DOUBLE = Type("float", 32, True, True, "f"), Type("double", 64, is_floating=True)
EXTENDED = Type("long double", 128, True, True, "l")
INTEGERS = [INT, BYTE, CHAR, SHORT, WORD, UNSIGNED, LONG, SIZE]


@dataclass(frozen=True)
class Value:
    """An expression that needs no parentheses as an operand. The range is an integer's."""

    text: str
    type: Type
    low: int = 0
    high: int = 0

    def __str__(self) -> str:
        return self.text

    def fits(self, type: Type) -> bool:
        return type.low <= self.low and self.high <= type.high


def anything(text: str, type: Type) -> Value:
    if type == HALF:
        return Value(f"(float){text}", FLOAT)
    return Value(text, type.promoted, type.low, type.high)


def number(value: int) -> Value:
    return Value(f"({value})" if value < 0 else str(value), INT, value, value)


def convert(value: Value, type: Type) -> Value:
    if value.type == type:
        return value
    if value.type.is_floating and not type.is_floating:
        return convert(Value(f"to_int({value})", INT, -70000, 70000), type)
    text = f"({type.name}){value}"
    if type.is_floating or not value.fits(type):
        return anything(text, type)
    return Value(text, type.promoted, value.low, value.high)


def common_type(a: Value, b: Value) -> Type:
    return max(a.type, b.type, key=lambda type: (type.is_floating, type.bits, not type.is_signed))


def either(text: str, a: Value, b: Value) -> Value:
    """An expression whose value is that of `a` or of `b`."""
    type = common_type(a, b)
    value = Value(text, type, min(a.low, b.low), max(a.high, b.high))
    return value if value.fits(type) else anything(text, type)


def arithmetic(a: Value, operator: str, b: Value) -> Value:
    """A sum, difference or product; in unsigned arithmetic where a signed one might overflow."""
    type, text = common_type(a, b), f"({a} {operator} {b})"
    if type.is_floating:
        return Value(text, type)
    corners = [
        {"+": x + y, "-": x - y, "*": x * y}[operator]
        for x in (a.low, a.high)
        for y in (b.low, b.high)
    ]
    value = Value(text, type, min(corners), max(corners))
    if value.fits(type):
        return value
    if type.is_signed:
        text = f"({type.name})(({'size_t' if type == LONG else 'unsigned'}){a} {operator} {b})"
    return anything(text, type)


def masked(value: Value, mask: int) -> Value:
    """An int from 0 to `mask`."""
    return Value(f"({convert(value, INT)} & {mask})", INT, 0, mask)


def plus(text: str, offset: int | str) -> str:
    if isinstance(offset, int) and offset < 0:
        return f"{text} - {-offset}"
    return f"{text} + {offset}" if offset else text


def grouped(text: str) -> str:
    return f"({text})" if " " in text else text
