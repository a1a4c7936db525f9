"""Random values of the runtime's variables: each must work, or end the program with a message."""

import re
from pathlib import Path
from random import Random

from fuzz.tools import FaultError, build_with_plugin, call

SOURCE = """int puts(const char *);
int a[999];
int main(void) {
#pragma stencil
  for (int i = 0; i < 999; i++)
    a[i] = i;
  puts(a[998] == 998 ? "right" : "wrong");
}
"""
SWITCHES = ["0", "1", "false", "true", "no", "yes", "off", "on"]
EXAMPLES = {
    "STENCIL_DEVICE": ["cpu", "auto", "serial", "cpu,cuda:1", "serial, hip,opencl:12"],
    "STENCIL_THREADS": ["1", "3", "16"],
    "STENCIL_VECTORS": ["baseline", "avx2", "avx512"],
    "STENCIL_CACHES": ["512K,32M", "1,1", "4096,1M"],
    "STENCIL_STEP_WORK": ["1", "32K"],
    "STENCIL_REPORT": ["0", "1", "report.json", "%p.%r.json"],
    "STENCIL_TRACE": ["trace.json", "%r-%p"],
    "STENCIL_CHECK": [*SWITCHES, "True", "OFF"],
    "STENCIL_DISABLE": ["variables.c:4", "a.c:1, variables.c:5,b c.c:99"],
}
# None has a slash, so a report stays in the scratch directory.
STRAYS = [*",:%- \t\n+.0KMx\\\"'é\udcff", "%s", "%n", "%p", "cpu", "9" * 10, "9" * 30, "x" * 5000]


def _is_number(text: str, most: int) -> bool:
    return bool(re.fullmatch(r"\s*\+?[0-9]+", text)) and 1 <= int(text) <= most


def _is_size(text: str) -> bool:
    shift = {"K": 10, "M": 20}.get(text[-1:], 0)
    return _is_number(text[:-1] if shift else text, 1 << 40 - shift)


def _is_valid(name: str, value: str) -> bool | None:
    """None where that depends on the machine."""
    parts = value.split(",")
    if name == "STENCIL_DEVICE":
        device = r" *(?:(auto|serial|cpu)|(?:cuda|hip|opencl)(?::0*[0-9]{1,4})?) *"
        found = [re.fullmatch(device, part) for part in parts]
        return all(found) and (any(match and match[1] for match in found) or None)
    if name == "STENCIL_DISABLE":
        found = [re.fullmatch(r" *[^ ].*:([0-9]+) *", part, re.DOTALL) for part in parts]
        return all(match and _is_number(match[1], 2**32 - 1) for match in found)
    return {
        "STENCIL_CHECK": value.strip(" \t\r\n").lower() in ["", *SWITCHES],
        "STENCIL_THREADS": _is_number(value, 1024),
        "STENCIL_VECTORS": value in EXAMPLES["STENCIL_VECTORS"],
        "STENCIL_STEP_WORK": _is_size(value),
        "STENCIL_CACHES": len(parts) == 2 and all(map(_is_size, parts)),
    }.get(name)


def build_subject(plugin: Path, scratch: Path) -> Path:
    source, program = scratch / "variables.c", scratch / "variables"
    source.write_text(SOURCE)
    build_with_plugin(plugin, source, "-fplugin-arg-stencil-targets=none", "-o", program)
    return program


def check_variable(seed: int, program: Path) -> bool:
    """Returns whether the value was accepted."""
    random = Random(seed)
    name = random.choice(list(EXAMPLES))
    value = random.choice(EXAMPLES[name])
    for _ in range(random.randint(0, 3)):
        at = random.randint(0, len(value))
        value = value[:at] + random.choice(["", *STRAYS]) + value[at + random.randint(0, 2) :]
    result = call([program], {"STENCIL_DEVICE": "cpu", name: value}, program.parent)
    works = result.returncode == 0 and result.stdout == "right\n"
    explains = result.returncode == 1 and result.stderr.startswith(f"stencil: {name}")
    is_valid = _is_valid(name, value) if value else True
    if not (works and is_valid is not False) and not (explains and is_valid is not True):
        detail = f"{name}={value[:200]!a} gives exit status {result.returncode}\n{result.stderr}"
        raise FaultError("a variable is misread", detail)
    return works
