"""Prints a source file with the clauses that its warnings advise, in their own words.

usage: apply_advice.py FILE COMPILER [flags]
"""

import re
import subprocess
import sys
from pathlib import Path

WARNING = re.compile(r":(\d+):\d+: warning: (.*)")


def apply(lines: list[str], line: int, message: str) -> None:
    """Of two cures it takes the reduction, which holds whatever the subscripts are."""
    advice = re.search(r"(?:add|or else) (reduction\(.*?\))(?: to allow|, in a| \[)", message)
    advice = advice or re.search(r"add the clause '(\w+)'", message)
    if not advice:
        sys.exit(f"line {line} has no clause to add: {message}")
    if place := re.search(r"in a new '(.*)' before line (\d+)", message):
        at = int(place[2]) - 1
        lines[at] = f"{place[1]} {advice[1]}\n{lines[at]}"
    else:
        at = max(at for at in range(line) if lines[at].startswith("#pragma stencil"))
        lines[at] += f" {advice[1]}"


def main() -> None:
    text, language = Path(sys.argv[1]).read_text(), Path(sys.argv[1]).suffix.replace("pp", "++")
    command = [*sys.argv[2:], f"-x{language[1:]}", "-", "-c", "-o", "/dev/null"]
    for _ in range(5):  # a loop with several sums is told of one at a time
        said = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
        if said.returncode or not said.stderr:
            break
        lines = text.split("\n")
        for line, message in WARNING.findall(said.stderr):
            apply(lines, int(line), message)
        text = "\n".join(lines)
    if said.stderr:
        sys.exit(said.stderr)
    print(text)


if __name__ == "__main__":
    main()
