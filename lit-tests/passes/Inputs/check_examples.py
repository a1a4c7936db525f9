"""Checks docs/refusals.md against the compiler.

usage: check_examples.py ROOT COMPILER [flags]

Every name that the passes refuse with has a section. Its first example draws the quoted message,
and its second, the cure, is accelerated from its outermost loop.
"""

import re
import subprocess
import sys
from pathlib import Path

HEADERS = "#include <math.h>\n#include <stdio.h>\n#include <string.h>\n"
FLAGS = ["-O2", "-fno-caret-diagnostics", "-Rpass=stencil", "-Rpass-missed=stencil"]


def diagnose(compiler: list[str], example: str) -> str:
    source = f"{HEADERS}void example(int n, float *a, float *b, int *k) {{\n{example}}}\n"
    flags = re.findall(r"^// Built with (\S+)", example)
    command = [*compiler, *FLAGS, *flags, "-xc", "-", "-c", "-o", "/dev/null"]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=False).stderr


def faults_of(compiler: list[str], name: str, section: str) -> list[str]:
    refused, *cures = re.findall(r"```c\n(.*?)```", section, re.DOTALL)
    message = " ".join(re.findall(r"^> (.*)", section, re.MULTILINE))
    faults = []
    if f": {message} [{name}]" not in (said := diagnose(compiler, refused)):
        faults.append(f"{name}: the example gives another message:\n{said}")
    for cure in cures:
        said = diagnose(compiler, cure)
        if "nest accelerated" not in said or "stays on the host" in said:
            faults.append(f"{name}: the cure is not accelerated:\n{said}")
    return faults


def main() -> int:
    root, compiler = Path(sys.argv[1]), sys.argv[2:]
    passes = "".join(path.read_text() for path in (root / "passes").rglob("*.c"))
    names = set(re.findall(r'\brefuse\(\s*nest,\s*"([a-z-]+)"', passes))
    page = (root / "docs" / "refusals.md").read_text()
    sections = dict(re.findall(r"^## ([a-z-]+)\n(.*?)(?=^## )", page, re.MULTILINE | re.DOTALL))
    faults = [f"{name}: not in both the passes and the page" for name in names ^ sections.keys()]
    for name, section in sections.items():
        faults += faults_of(compiler, name, section)
    print(*faults, sep="\n")
    return 1 if faults or not names else 0


if __name__ == "__main__":
    sys.exit(main())
