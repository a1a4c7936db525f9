"""Counts the lines of source that a function takes, in C, C++ or Python."""

import re
from pathlib import Path

# A definition starts at the margin, and goes on while lines are indented, directives or its brace.
FUNCTION = re.compile(r"^(?:static [^(=\n]*?|def )(\w+)\(.*\n(?:[ #}].*\n)*", re.MULTILINE)
COMMENT = re.compile(r"\s*(//|# )")


def lines_of(name: str, source: Path) -> int:
    """With the functions of the same file that it uses, and without blank lines and comments."""
    lines = source.read_text().splitlines(keepends=True)
    code = "".join(line for line in lines if line.strip() and not COMMENT.match(line))
    functions = {found[1]: found[0] for found in FUNCTION.finditer(code)}
    used = [name]
    for user in used:
        words = set(re.findall(r"\w+", functions[user]))
        used += [other for other in functions if other in words and other not in used]
    return sum(functions[each].count("\n") for each in used)
