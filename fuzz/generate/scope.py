"""The names of a program, and where it keeps its sizes and pointers."""

import re
from collections import Counter

from fuzz.choices import Choices

UNREAD = "/* may go unread */"
HELPERS = {
    "MIN": "#define MIN(a, b) ((a) < (b) ? (a) : (b))",
    "MAX": "#define MAX(a, b) ((a) > (b) ? (a) : (b))",
    "to_int": "static int to_int(double x) { return x > -70000 && x < 70000 ? (int)x : 7; }",
    "clamp": "static int clamp(int i, int low, int high) "
    "{ return i < low ? low : i > high ? high : i; }",
    "wrap": "static int wrap(int i, int n) { i %= n; if (i < 0) i += n; return i; }",
    "mirror": "static int mirror(int i, int n) "
    "{ i = i < 0 ? -i - 1 : i >= n ? 2 * n - 1 - i : i; return i < 0 ? 0 : i < n ? i : n - 1; }",
    "at": "static long at(long row, long pitch, long column) { return row * pitch + column; }",
    "classify": "static int classify(int x) "
    "{ switch (x) { case 1: return 5; case 2: case 3: return 9; case 9: return 99; } return 0; }",
}


class Scope:
    """Collects the text before the function `trial`, and the start of that function."""

    def __init__(self, choices: Choices) -> None:
        self.home = choices.usually(["locals", "globals", "struct"], 0.4)
        self.restricts = False  # whether callees' pointers are declared `restrict`
        self.marks_functions = choices.part("marks").chance(0.3)
        self.wants_two_files = choices.part("files").chance(0.25)
        self._readings = choices.part("readings")
        self.definitions: list[str] = []
        self.functions: list[str] = []
        self.setup: list[str] = []
        self._members: list[str] = []
        self._locals = {"t": "int t"}
        self._counts = Counter[str]()
        self._shared: dict[str, str] = {}
        if self.home == "struct":
            self.setup.append("struct state state;")
            self.declare("struct state *{}", "s", "&state", is_local=True)

    def fresh(self, stem: str) -> str:
        self._counts[stem] += 1
        return f"{stem}{self._counts[stem]}"

    def reading(self, result: str, note: str) -> str:
        """Makes a note of a result always, sometimes or never."""
        test = self._readings.part("test").pick(["", "", "t % 5 == 3", "t == 9", "0"])
        return f"if ({test}) {note} {UNREAD}" if test else note

    def declare(self, declarator: str, name: str, value: str, is_local: bool = False) -> str:
        """Returns how to refer to the variable. The declarator has {} for its name."""
        declaration = declarator.format(name)
        if is_local or self.home == "locals":
            self._locals[name] = declaration
            self.setup.append(f"{declaration} = {value};")
            return name
        if self.home == "struct":
            self._members.append(f"{declaration};")
            name = f"s->{name}"
        else:
            self.definitions.append(f"static {declaration};")
        self.setup.append(f"{name} = {value};")
        return name

    def shared(self, declarator: str, name: str, value: str) -> str:
        """A variable that is declared when it is first asked for."""
        if name not in self._shared:
            self._shared[name] = self.declare(declarator, name, value)
        return self._shared[name]

    def call(self, body: list[str], returns: str = "void") -> str:
        """Moves statements into a function of their own."""
        words = set(re.findall(r"\w+", " ".join(body)))
        for name, declaration in reversed(self._locals.items()):
            if name in words:
                words |= set(re.findall(r"\w+", declaration))
        names = [name for name in self._locals if name in words]
        function, parameters = self.fresh("sweep"), ", ".join(self._locals[name] for name in names)
        if self.restricts:
            parameters = re.sub(r"\*(?=\w+\b(?!\[))", "*restrict ", parameters)
        shares_variables = any(line.startswith("static") for line in self.definitions)
        if self.wants_two_files and not shares_variables:
            function = f"ELSEWHERE({function})"
            head = f"{returns} {function}({parameters or 'void'})"
            self.functions += [f"{head};", "#ifndef FIRST_FILE", "#pragma stencil", f"{head} {{"]
            self.functions += [*body, "}", "#endif"]
        else:
            self.functions += ["#pragma stencil"] * self.marks_functions
            head = f"static {returns} {function}({parameters or 'void'})"
            self.functions += [f"{head} {{", *body, "}"]
        return f"{function}({', '.join(names)});"

    def preamble(self, rest: list[str]) -> list[str]:
        text = " ".join(self.functions + self.setup + rest)
        helpers = [line for name, line in HELPERS.items() if re.search(rf"\b{name}\(", text)]
        state = ["struct state {", *self._members, "};"] if self.home == "struct" else []
        return [*helpers, *self.definitions, *state, *self.functions]
